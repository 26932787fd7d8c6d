// Package review is the queue of doubtful prices, and what an operator's decision does.
package review

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"lowtide/shared/listing"
	"lowtide/shared/money"
	"lowtide/shared/offer"
	"lowtide/shared/problem"
)

// State is what has become of a doubtful price.
type State string

// The states. Evidence releases a price; a return to normal closes its review.
const (
	Open     State = "open"
	Released State = "released"
	Closed   State = "closed"
	Accepted State = "accepted"
	Rejected State = "rejected"
)

// Price is the review of one price of one listing.
type Price struct {
	Number    int32
	ListingID int64
	State     State
	Claim     listing.Hold
}

// Decide applies an operator's decision to the review and its listing. A later one undoes an earlier.
func (p *Price) Decide(edit *listing.Edit, accept bool, now time.Time) error {
	shown := p.State == Accepted || p.State == Released
	switch {
	case accept && shown, !accept && p.State == Rejected:
		return nil
	case accept:
		edit.Approve(&p.Claim, p.Number)
		p.State = Accepted
	case shown && !edit.Shows(&p.Claim):
		return problem.Conflict.Errorf("the price of review p%d was %s, and a newer one has replaced it since", p.Number, p.State)
	default:
		edit.Refuse(&p.Claim, now)
		p.State = Rejected
	}
	return nil
}

// Item is a review as an operator sees it.
type Item struct {
	ID            string         `json:"id"`
	Kind          string         `json:"kind"`
	Summary       string         `json:"summary"`
	State         State          `json:"state"`
	ProductID     int64          `json:"product_id,string"`
	Retailer      string         `json:"retailer"`
	SKU           string         `json:"sku"`
	Title         string         `json:"title"`
	URL           string         `json:"url"`
	Price         string         `json:"price"`
	AcceptedPrice *string        `json:"accepted_price" doc:"What the offer shows meanwhile"`
	Currency      money.Currency `json:"currency"`
	Reason        string         `json:"reason"`
	Implausible   bool           `json:"implausible" doc:"No evidence will release it"`
	Source        offer.Source   `json:"source"`
	UploadID      int64          `json:"upload_id,string,omitempty"`
	RawHTMLKey    string         `json:"raw_html_s3_key,omitempty"`
	ObservedAt    time.Time      `json:"observed_at"`
}

// Describe fills in an item whose listing is named.
func (p *Price) Describe(item Item, accepted offer.Terms) Item {
	claim := &p.Claim
	item.ID, item.Kind, item.State = "p"+strconv.Itoa(int(p.Number)), "price", p.State
	item.Price, item.Currency, item.AcceptedPrice = claim.Currency.Format(claim.Price.Minor), claim.Currency, accepted.Currency.FormatMaybe(accepted.Price)
	item.Reason, item.Implausible, item.ObservedAt = claim.Reason, claim.Implausible, claim.SeenAt.UTC()
	item.Source, item.UploadID, item.RawHTMLKey = claim.Source, claim.Upload, claim.RawHTMLKey
	item.Summary = fmt.Sprintf("%s, %.50s: %s", item.Retailer, cmp.Or(item.Title, item.SKU, item.URL), claim.Reason)
	return item
}
