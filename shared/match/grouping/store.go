// Package grouping keeps listings in their products: it places new and changed ones a batch at a
// time, and carries out an operator's decisions.
//
// A product has the ID of the listing that founded it, and that listing is always in it. So an old
// product ID leads to wherever that listing is now.
package grouping

import (
	"context"

	"lowtide/shared/listing"
	"lowtide/shared/match"
)

// Store is a transaction. Each method is a fixed number of statements, however much it is given.
type Store interface {
	// LockFounding lets one transaction at a time change which listings belong together.
	LockFounding(ctx context.Context) error
	// Hits returns the listings stored under each key, oldest first.
	Hits(ctx context.Context, keys []int64) ([]Hit, error)
	// Rosters returns the listings of each product, up to a limit.
	Rosters(ctx context.Context, products []int64, limit int) ([]Seat, error)
	Members(ctx context.Context, listings []int64) ([]*Member, error)
	ListingsByID(ctx context.Context, ids []int64) ([]listing.Edit, error)
	SaveGrouping(ctx context.Context, changes *Changes) error
}

// Entry files a listing under a key.
type Entry struct{ Key, ListingID int64 }

// Hit is an entry, with the product that its listing is in.
type Hit struct {
	Entry
	ProductID int64
}

// Seat is a listing's place in a product.
type Seat struct {
	ListingID, ProductID int64
	Retailer             string
}

// Placement says why a listing is in its product.
type Placement struct {
	Confidence float64 `json:"confidence"`
	Reason     string  `json:"reason"`
	// DecisionID is the operator's decision that pins the listing there, or 0.
	DecisionID int64 `json:"decision_id,string,omitempty"`
}

// Member is a listing as matching sees it.
type Member struct {
	ID, ProductID int64
	match.Listing
	Placement

	prepared *match.Profile
}

func (m *Member) profile() *match.Profile {
	if m.prepared == nil {
		m.prepared = match.Prepare(m.Listing)
	}
	return m.prepared
}

// Doubt asks a person whether a listing belongs with another.
type Doubt struct {
	ListingID, OtherID int64
	Score              float64
	Reason             string
	// Worth orders the queue: the chance of a merge, weighted by the offers that it would compare.
	Worth float64
}

// Changes is what a transaction has to save, besides the listings themselves.
type Changes struct {
	// Unfiled entries are removed first. Filed ones are of new listings, and Refiled ones may be there already.
	Unfiled, Filed, Refiled []Entry
	Placed                  []*Member
	// Rematched listings lose their open reviews before Doubts are added.
	Rematched []int64
	Doubts    []Doubt
}
