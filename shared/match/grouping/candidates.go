package grouping

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"lowtide/shared/match"
	"lowtide/shared/parallel"
)

// A listing is compared with at most this many products, and about this many listings of each.
const (
	productsPerListing = 4
	listingsPerProduct = 5
)

// A lead is a product that shares keys with a listing.
type lead struct {
	product int64
	votes   float64
	// through is the listing that has the most telling of those keys.
	through int64
}

// leads ranks products by the keys that they share with a listing. A key counts for less the more
// products have it, and a barcode for more than all the rest.
func (w *workspace) leads(m *Member) []lead {
	var leads []lead
	barcode := match.BarcodeKey(m.GTIN)
	for _, key := range m.profile().Keys() {
		vote := 1 / float64(max(len(w.filed[key]), 1))
		if key == barcode {
			vote = 4
		}
		for _, id := range w.filed[key] {
			i := slices.IndexFunc(leads, func(l lead) bool { return l.product == w.productOf[id] })
			if i < 0 {
				i, leads = len(leads), append(leads, lead{product: w.productOf[id], through: id})
			}
			leads[i].votes += vote
		}
	}
	slices.SortStableFunc(leads, func(a, b lead) int { return cmp.Compare(b.votes, a.votes) })
	leads = leads[:min(len(leads), productsPerListing)]
	if own := w.productOf[m.ID]; own != 0 && !slices.ContainsFunc(leads, func(l lead) bool { return l.product == own }) {
		leads = append(leads, lead{product: own, through: own})
	}
	return leads
}

// witnesses picks the listings that speak for a product: its founder, the one that was found, the
// first few, and one from the same retailer, which would tell that this is another product.
func (w *workspace) witnesses(m *Member, l lead) []int64 {
	ids, siblings := []int64{l.product, l.through}, 0
	for i, seat := range w.rosters[l.product] {
		if sibling := seat.Retailer == m.Retailer; i < listingsPerProduct || sibling && siblings < 3 {
			ids = append(ids, seat.ListingID)
			if sibling {
				siblings++
			}
		}
	}
	return slices.DeleteFunc(distinct(ids), func(id int64) bool { return id == m.ID })
}

// loadCandidates reads all that a batch may be compared with.
func (w *workspace) loadCandidates(ctx context.Context, arriving []*Member) error {
	leads := make([][]lead, len(arriving))
	var products, witnesses []int64
	for i, m := range arriving {
		leads[i] = w.leads(m)
		for _, l := range leads[i] {
			products = append(products, l.product)
		}
	}
	if err := w.loadRosters(ctx, products); err != nil {
		return err
	}
	for i, m := range arriving {
		for _, l := range leads[i] {
			witnesses = append(witnesses, w.witnesses(m, l)...)
		}
	}
	if err := w.loadMembers(ctx, witnesses); err != nil {
		return err
	}
	return parallel.Each(slices.Collect(maps.Values(w.members)), func(m *Member) { m.profile() })
}

// candidates includes the batch's own earlier listings. These can change the ranking, so a product
// that was not loaded is passed over.
func (w *workspace) candidates(m *Member) []match.Candidate {
	var candidates []match.Candidate
	for _, l := range w.leads(m) {
		if w.rosters[l.product] == nil {
			continue
		}
		for _, id := range w.witnesses(m, l) {
			if witness := w.members[id]; witness != nil {
				candidates = append(candidates, match.Candidate{ProductID: l.product, Profile: witness.profile()})
			}
		}
	}
	return candidates
}
