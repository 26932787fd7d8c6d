package grouping

import (
	"fmt"
	"time"

	"lowtide/shared/match"
	"lowtide/shared/money"
	"lowtide/shared/offer"
)

// Listing is a listing with the reason why it is in its product, for an operator.
type Listing struct {
	ID        int64  `json:"id,string"`
	ProductID int64  `json:"product_id,string"`
	Retailer  string `json:"retailer"`
	SKU       string `json:"sku"`
	Title     string `json:"title"`
	Brand     string `json:"brand"`
	MPN       string `json:"mpn"`
	GTIN      string `json:"gtin"`
	URL       string `json:"url"`
	ImageURL  string `json:"image_url"`
	Placement
}

// Review is a doubt, for an operator.
type Review struct {
	ID      string  `json:"id"`
	Kind    string  `json:"kind"`
	Summary string  `json:"summary"`
	State   string  `json:"state" enum:"open,accepted,rejected"`
	Score   float64 `json:"score"`
	Reason  string  `json:"reason"`
	Listing Listing `json:"listing"`
	// Candidate is the oldest listing of the product that Listing may belong to.
	Candidate Listing `json:"candidate"`
	// DecisionID is what to undo.
	DecisionID int64 `json:"decision_id,string,omitempty"`
}

// Label gives a review the fields that every kind has.
func (r *Review) Label(number int64) {
	r.ID, r.Kind = fmt.Sprintf("m%d", number), "match"
	r.Summary = fmt.Sprintf("%.0f%%: is %s's %q the same as %s's %q? (%s)",
		100*r.Score, r.Listing.Retailer, r.Listing.Title, r.Candidate.Retailer, r.Candidate.Title, r.Reason)
}

// Decision is something that an operator did.
type Decision struct {
	ID      int64  `json:"id,string"`
	Action  Action `json:"action" enum:"accept,reject,move,merge,split"`
	Summary string `json:"summary"`
	// ProductID is where the listings that it was about ended up.
	ProductID int64      `json:"product_id,string"`
	MadeAt    time.Time  `json:"made_at"`
	UndoneAt  *time.Time `json:"undone_at"`
	// Pair is two listings, as they were then, that the decision calls the Same product or not.
	Pair []Snapshot `json:"pair"`
	Same bool       `json:"same"`
}

// Snapshot is what a listing said at one time.
type Snapshot struct {
	offer.Details
	Price    *string        `json:"price"`
	Currency money.Currency `json:"currency"`
}

func (m *Member) snapshot() Snapshot {
	return Snapshot{Details: m.Details, Price: m.Currency.FormatMaybe(m.Price), Currency: m.Currency}
}

// Listing returns the snapshot as matching reads it.
func (s Snapshot) Listing() match.Listing {
	l := match.Listing{Details: s.Details, Currency: s.Currency}
	if s.Price != nil {
		l.Price, _ = s.Currency.ParseMaybe(*s.Price)
	}
	return l
}
