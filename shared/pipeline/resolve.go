package pipeline

import (
	"context"

	"lowtide/shared/listing"
	"lowtide/shared/match"
)

// Catalogue is the part of a transaction that gives listings their products.
type Catalogue interface {
	// Candidates returns a bounded number of the listings stored under each key.
	Candidates(ctx context.Context, keys []int64) (map[int64][]match.Candidate, error)
	SavePlacements(ctx context.Context, placements []Placement) error
}

// Placement puts a new listing in a product. A product has the ID of the listing that founded it.
type Placement struct {
	ListingID int64
	Listing   match.Listing
	Keys      []int64
	match.Outcome
}

// resolve gives each new listing a product. Listings earlier in the batch are candidates too.
func resolve(ctx context.Context, catalogue Catalogue, edits []*listing.Edit) ([]*listing.Edit, error) {
	var fresh []*listing.Edit
	var placements []Placement
	var keys []int64
	for _, e := range edits {
		if e.ProductID != 0 {
			continue
		}
		p := Placement{ListingID: e.ID, Listing: match.Listing{Retailer: e.Retailer, Price: e.Price, Currency: e.Currency}}
		if e.Details != nil {
			p.Listing.Details = *e.Details
		}
		p.Keys = match.Keys(p.Listing)
		fresh, placements, keys = append(fresh, e), append(placements, p), append(keys, p.Keys...)
	}
	if len(fresh) == 0 {
		return edits, nil
	}
	stored, err := catalogue.Candidates(ctx, keys)
	if err != nil {
		return nil, err
	}
	for i := range placements {
		placements[i].settle(stored)
		fresh[i].ProductID = placements[i].ProductID
	}
	return edits, catalogue.SavePlacements(ctx, placements)
}

// CandidatesPerKey bounds the work for a key that very many listings share.
const CandidatesPerKey = 20

func (p *Placement) settle(stored map[int64][]match.Candidate) {
	var candidates []match.Candidate
	for _, key := range p.Keys {
		candidates = append(candidates, stored[key]...)
	}
	if p.Outcome = match.Resolve(p.Listing, candidates); p.ProductID == 0 {
		p.ProductID = p.ListingID
	}
	for _, key := range p.Keys {
		if len(stored[key]) < CandidatesPerKey {
			stored[key] = append(stored[key], match.Candidate{ProductID: p.ProductID, Listing: p.Listing})
		}
	}
}
