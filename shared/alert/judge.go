package alert

import (
	"cmp"
	"slices"
	"time"

	"lowtide/shared/compare"
	"lowtide/shared/listing"
	"lowtide/shared/money"
	"lowtide/shared/offer"
)

// Offer is one of a product's listings, with what an alert needs beyond a comparison.
type Offer struct {
	compare.Listing
	ProductTitle string
	Version      int32
	Trail        listing.Trail
}

// eligible reports whether the offer could be best, were it new. Which conditions count is the rule's choice.
func (o *Offer) eligible(now time.Time) bool {
	asNew := o.Listing
	asNew.Condition = offer.New
	return asNew.Buyable(now)
}

// covered returns the offers that the rule is about, cheapest first.
func (r *Rule) covered(offers []Offer) []*Offer {
	var covered []*Offer
	for i := range offers {
		o := &offers[i]
		if o.Price.Known && o.Currency == r.Currency && (r.IncludeUsed || o.Condition == offer.New) &&
			(len(r.Retailers) == 0 || slices.Contains(r.Retailers, o.Retailer)) {
			covered = append(covered, o)
		}
	}
	slices.SortFunc(covered, func(a, b *Offer) int {
		return cmp.Or(cmp.Compare(a.Price.Minor, b.Price.Minor), cmp.Compare(a.Total().Minor, b.Total().Minor), cmp.Compare(a.ID, b.ID))
	})
	return covered
}

// meeting returns those of the covered offers that meet the condition, eligible or not.
func (r *Rule) meeting(covered []*Offer, now time.Time) []*Offer {
	ceiling, since := r.Target, now.AddDate(0, 0, -r.Days)
	if r.Kind == Lowest {
		ceiling = min(ceiling, newLow(covered, since))
	}
	return slices.DeleteFunc(slices.Clone(covered), func(o *Offer) bool {
		return o.Availability != offer.InStock || o.Price.Minor > ceiling || r.Kind == Lowest && !r.cameDown(o, since)
	})
}

// newLow is the highest price that is below every earlier one since a time, and above no current one.
func newLow(offers []*Offer, since time.Time) money.Minor {
	low := AnyPrice
	for _, o := range offers {
		if o.Availability == offer.InStock && o.StaleAt.After(since) {
			low = min(low, o.Price.Minor)
		}
		for span := range o.Trail.All() {
			if span.Until.After(since) {
				low = min(low, span.Price-1)
			}
		}
	}
	return low
}

// cameDown keeps a price that has never moved from counting as a low.
func (r *Rule) cameDown(o *Offer, since time.Time) bool {
	earlier, moved := o.previous()
	return moved && earlier.Until.After(since) || r.FirstPrice.Known && o.Price.Minor < r.FirstPrice.Minor
}

func (o *Offer) previous() (last listing.Span, found bool) {
	for last = range o.Trail.All() {
		found = true
	}
	return last, found
}

// Judge returns the offers that the alert would fire on, cheapest first, whether or not they are
// eligible yet. It re-arms a resting alert once no offer meets the condition.
func (a *Alert) Judge(offers []Offer, now time.Time) []*Offer {
	covered := a.covered(offers)
	meeting := a.meeting(covered, now)
	if a.State == Resting && len(meeting) == 0 {
		a.State = Active
	}
	if a.State != Active {
		return nil
	}
	if !slices.ContainsFunc(covered, a.remainsAsTold) {
		a.ToldListing = 0
	}
	// A shop that sells out and restocks at the same price is no news.
	return slices.DeleteFunc(meeting, func(o *Offer) bool { return o.ID == a.ToldListing && o.Price.Minor >= a.ToldPrice.Minor })
}

// remainsAsTold reports whether this is the offer last fired on, and it has not gone back since.
func (a *Alert) remainsAsTold(o *Offer) bool {
	switch {
	case o.ID != a.ToldListing:
		return false
	case a.Kind == BackInStock:
		return o.Availability == offer.InStock && o.Price.Minor <= a.Target
	case a.Kind == Lowest:
		return o.Price.Minor <= a.ToldPrice.Minor
	}
	return o.Price.Minor <= a.Target
}

// Fire deactivates the alert, and returns what its owner is told.
func (a *Alert) Fire(o *Offer, now time.Time) Hit {
	a.State, a.ToldPrice, a.FiredAt = Fired, o.Price, &now
	if a.Rearm {
		a.State, a.ToldListing = Resting, o.ID
	}
	earlier, moved := o.previous()
	return Hit{
		AlertID: a.ID, Kind: a.Kind, Rule: a.Describe(), ProductID: a.ProductID, ListingID: o.ID,
		Title: cmp.Or(o.ProductTitle, o.Title), Retailer: o.Retailer, URL: o.URL, Currency: o.Currency,
		Price: o.Currency.Format(o.Price.Minor), PreviousPrice: o.Currency.FormatMaybe(money.Maybe{Minor: earlier.Price, Known: moved}),
		FirstPrice: o.Currency.FormatMaybe(a.FirstPrice), Shipping: o.Currency.FormatMaybe(o.Shipping),
		Condition: o.Condition, ObservedAt: o.SeenAt.UTC(),
	}
}

// Hit is an offer that fired an alert.
type Hit struct {
	AlertID   int64  `json:"alert_id,string"`
	Kind      Kind   `json:"kind"`
	Rule      string `json:"rule"`
	ProductID int64  `json:"product_id,string"`
	ListingID int64  `json:"listing_id,string"`
	Title     string `json:"title"`
	Retailer  string `json:"retailer"`
	URL       string `json:"url"`
	Price     string `json:"price"`
	// PreviousPrice is the same shop's. FirstPrice was the lowest anywhere when the alert was set.
	PreviousPrice *string         `json:"previous_price"`
	FirstPrice    *string         `json:"first_price"`
	Shipping      *string         `json:"shipping"`
	Currency      money.Currency  `json:"currency"`
	Condition     offer.Condition `json:"condition"`
	ObservedAt    time.Time       `json:"observed_at"`
}
