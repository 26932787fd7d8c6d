package grouping

import (
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"lowtide/shared/listing"
	"lowtide/shared/match"
)

const (
	// ListingsPerKey bounds the work for a key that very many products share.
	ListingsPerKey = 8
	// rosterLimit bounds what is read of a product that is only a candidate.
	rosterLimit = 200
)

// A workspace is the part of the catalogue that a transaction has read, as it has changed it so far.
type workspace struct {
	store Store
	// filed lists the listings under each key.
	filed     map[int64][]int64
	productOf map[int64]int64
	rosters   map[int64][]Seat
	// partial rosters were cut short at rosterLimit.
	partial map[int64]bool
	members map[int64]*Member
	// moved holds the product that each moved listing was in at the start.
	moved   map[int64]int64
	placed  map[int64]*Member
	changes Changes
}

func newWorkspace(store Store) *workspace {
	return &workspace{
		store: store, filed: map[int64][]int64{}, productOf: map[int64]int64{}, rosters: map[int64][]Seat{},
		partial: map[int64]bool{}, members: map[int64]*Member{}, moved: map[int64]int64{}, placed: map[int64]*Member{},
	}
}

// loadHits reads what is filed under some listings' keys, unless it is already known.
func (w *workspace) loadHits(ctx context.Context, members []*Member) error {
	var keys []int64
	for _, m := range members {
		keys = append(keys, m.profile().Keys()...)
	}
	keys = slices.DeleteFunc(distinct(keys), func(key int64) bool { _, known := w.filed[key]; return known })
	if len(keys) == 0 {
		return nil
	}
	hits, err := w.store.Hits(ctx, keys)
	for _, hit := range hits {
		if filed := w.filed[hit.Key]; len(filed) < ListingsPerKey {
			w.filed[hit.Key] = append(filed, hit.ListingID)
		}
		if w.productOf[hit.ListingID] == 0 {
			w.productOf[hit.ListingID] = hit.ProductID
		}
	}
	return err
}

func (w *workspace) loadRosters(ctx context.Context, products []int64) error {
	products = slices.DeleteFunc(distinct(products), func(id int64) bool { return w.rosters[id] != nil })
	if len(products) == 0 {
		return nil
	}
	seats, err := w.store.Rosters(ctx, products, rosterLimit)
	for _, seat := range seats {
		w.seat(seat)
		if len(w.rosters[seat.ProductID]) == rosterLimit {
			w.partial[seat.ProductID] = true
		}
	}
	return err
}

// wholeRoster returns the IDs of all of a product's listings.
func (w *workspace) wholeRoster(ctx context.Context, product int64) ([]int64, error) {
	if err := w.loadRosters(ctx, []int64{product}); err != nil {
		return nil, err
	}
	if w.partial[product] {
		seats, err := w.store.Rosters(ctx, []int64{product}, math.MaxInt32)
		if err != nil {
			return nil, err
		}
		seated := listingIDs(w.rosters[product])
		for _, seat := range seats {
			if _, known := slices.BinarySearch(seated, seat.ListingID); !known && w.moved[seat.ListingID] == 0 {
				w.seat(seat)
			}
		}
		delete(w.partial, product)
	}
	return listingIDs(w.rosters[product]), nil
}

func (w *workspace) seat(seat Seat) {
	w.productOf[seat.ListingID] = seat.ProductID
	w.rosters[seat.ProductID] = append(w.rosters[seat.ProductID], seat)
}

func (w *workspace) loadMembers(ctx context.Context, ids []int64) error {
	ids = slices.DeleteFunc(distinct(ids), func(id int64) bool { return w.members[id] != nil })
	members, err := w.store.Members(ctx, ids)
	for _, m := range members {
		w.members[m.ID] = m
		if w.productOf[m.ID] == 0 {
			w.productOf[m.ID] = m.ProductID
		}
	}
	return err
}

// file stores a listing under those of its keys that do not yet lead to its product. One entry a
// product keeps a popular one from crowding its variants out.
func (w *workspace) file(m *Member) {
	product, entries := w.productOf[m.ID], &w.changes.Refiled
	if m.ProductID == 0 {
		entries = &w.changes.Filed
	}
	for _, key := range m.profile().Keys() {
		filed := w.filed[key]
		if len(filed) < ListingsPerKey && !slices.ContainsFunc(filed, func(id int64) bool { return w.productOf[id] == product }) {
			w.filed[key] = append(filed, m.ID)
			*entries = append(*entries, Entry{key, m.ID})
		}
	}
}

func (w *workspace) membersOf(ids []int64) []*Member {
	members := make([]*Member, len(ids))
	for i, id := range ids {
		members[i] = w.members[id]
	}
	return members
}

func (w *workspace) place(m *Member, placement Placement) { m.Placement, w.placed[m.ID] = placement, m }

// finish saves the changes, and returns the edits with those that the moves add.
func (w *workspace) finish(ctx context.Context, edits []*listing.Edit) ([]*listing.Edit, error) {
	unread := maps.Clone(w.moved)
	for _, e := range edits {
		delete(unread, e.ID)
	}
	if len(unread) > 0 {
		read, err := w.store.ListingsByID(ctx, slices.Sorted(maps.Keys(unread)))
		if err != nil {
			return nil, err
		}
		for i := range read {
			edits = append(edits, &read[i])
		}
	}
	now := time.Now()
	for _, e := range edits {
		switch product := w.productOf[e.ID]; {
		case e.ProductID == 0:
			e.ProductID = product
		case w.moved[e.ID] != 0:
			e.Move(product, now)
		}
		if m := w.placed[e.ID]; m != nil {
			e.Left = append(e.Left, w.rivals(m)...)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(w.placed)) {
		w.changes.Placed = append(w.changes.Placed, w.placed[id])
	}
	return edits, w.store.SaveGrouping(ctx, &w.changes)
}

// rivals are the other products with a listing's barcode. It may now lead elsewhere, so what is
// cached under them has to go.
func (w *workspace) rivals(m *Member) (products []int64) {
	for _, id := range w.filed[match.BarcodeKey(m.GTIN)] {
		if product := w.productOf[id]; product != w.productOf[m.ID] {
			products = append(products, product)
		}
	}
	return products
}

func listingIDs(seats []Seat) []int64 {
	ids := make([]int64, len(seats))
	for i, seat := range seats {
		ids[i] = seat.ListingID
	}
	return distinct(ids)
}

func distinct(ids []int64) []int64 {
	sorted := slices.Clone(ids)
	slices.Sort(sorted)
	return slices.Compact(sorted)
}
