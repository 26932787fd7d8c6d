package grouping

import (
	"context"
	"maps"
	"slices"

	"lowtide/shared/listing"
	"lowtide/shared/match"
	"lowtide/shared/offer"
	"lowtide/shared/parallel"
)

// Resolve gives each new listing a product, and matches again those whose identity changed. It
// returns the edits, with any for other listings that had to move.
func Resolve(ctx context.Context, store Store, edits []*listing.Edit) ([]*listing.Edit, error) {
	if !slices.ContainsFunc(edits, func(e *listing.Edit) bool { return e.ProductID == 0 || e.Details != nil }) {
		return edits, nil
	}
	w := newWorkspace(store)
	arriving, err := w.admit(ctx, edits)
	if err != nil || len(arriving) == 0 {
		return edits, err
	}
	if err := w.loadCandidates(ctx, arriving); err != nil {
		return nil, err
	}
	for _, m := range arriving {
		if err := w.settle(ctx, m); err != nil {
			return nil, err
		}
	}
	return w.finish(ctx, edits)
}

// admit returns the listings to match, with their keys' hits loaded and their old keys withdrawn.
func (w *workspace) admit(ctx context.Context, edits []*listing.Edit) ([]*Member, error) {
	changed, err := w.changedIdentities(ctx, edits)
	if err != nil {
		return nil, err
	}
	var arriving []*Member
	for _, e := range changed {
		arriving = append(arriving, newMember(e))
	}
	for _, e := range edits {
		if e.ProductID == 0 {
			arriving = append(arriving, newMember(e))
		}
	}
	if len(arriving) == 0 {
		return nil, nil
	}
	if err := w.store.LockFounding(ctx); err != nil {
		return nil, err
	}
	if err := parallel.Each(arriving, func(m *Member) { m.profile().Keys() }); err != nil {
		return nil, err
	}
	if err := w.loadHits(ctx, arriving); err != nil {
		return nil, err
	}
	return arriving, w.withdraw(ctx, arriving[:len(changed)])
}

func newMember(e *listing.Edit) *Member {
	m := &Member{ID: e.ID, ProductID: e.ProductID, Listing: match.Listing{Retailer: e.Retailer, Condition: e.Condition, Price: e.Price, Currency: e.Currency}}
	if e.Details != nil {
		m.Details = *e.Details
	}
	return m
}

// changedIdentities leaves out listings with only a new description, category or image.
func (w *workspace) changedIdentities(ctx context.Context, edits []*listing.Edit) ([]*listing.Edit, error) {
	var described []*listing.Edit
	var ids []int64
	for _, e := range edits {
		if e.ProductID != 0 && e.Details != nil {
			described, ids = append(described, e), append(ids, e.ID)
		}
	}
	err := w.loadMembers(ctx, ids)
	if err != nil {
		return nil, err
	}
	changed := slices.DeleteFunc(described, func(e *listing.Edit) bool { return sameIdentity(&w.members[e.ID].Details, e.Details) })
	// That was read without the lock, so all that is needed is read again under it.
	clear(w.members)
	clear(w.productOf)
	return changed, nil
}

func sameIdentity(a, b *offer.Details) bool {
	return a.Title == b.Title && a.Brand == b.Brand && a.GTIN == b.GTIN && a.MPN == b.MPN && maps.Equal(a.Attributes, b.Attributes)
}

// withdraw takes changed listings out from under their old keys, and has the other listings of
// their products take their place.
func (w *workspace) withdraw(ctx context.Context, changed []*Member) error {
	var products, ids, fellows []int64
	for _, m := range changed {
		ids = append(ids, m.ID)
	}
	if err := w.loadMembers(ctx, ids); err != nil {
		return err
	}
	if err := w.loadHits(ctx, w.membersOf(ids)); err != nil {
		return err
	}
	for _, m := range changed {
		stored := w.members[m.ID]
		for _, key := range stored.profile().Keys() {
			w.filed[key] = slices.DeleteFunc(w.filed[key], func(id int64) bool { return id == m.ID })
			w.changes.Unfiled = append(w.changes.Unfiled, Entry{key, m.ID})
		}
		m.Placement, w.members[m.ID] = stored.Placement, m
		products = append(products, stored.ProductID)
	}
	w.changes.Rematched = distinct(ids)
	if err := w.loadRosters(ctx, products); err != nil {
		return err
	}
	for _, product := range distinct(products) {
		fellows = append(fellows, listingIDs(w.rosters[product])...)
	}
	return w.refile(ctx, slices.DeleteFunc(fellows, func(id int64) bool {
		_, isChanged := slices.BinarySearch(w.changes.Rematched, id)
		return isChanged
	}))
}

func (w *workspace) refile(ctx context.Context, ids []int64) error {
	if err := w.loadMembers(ctx, ids); err != nil {
		return err
	}
	members := w.membersOf(ids)
	if err := w.loadHits(ctx, members); err != nil {
		return err
	}
	for _, m := range members {
		w.file(m)
	}
	return nil
}
