package pipeline

import (
	"context"
	"maps"
	"slices"

	"lowtide/shared/listing"
	"lowtide/shared/offer"
)

// shelf holds the listings that a batch is about, and finds each event's.
type shelf struct {
	edits  []*listing.Edit
	byID   map[int64]bool
	bySKU  map[SKUKey]*listing.Edit
	byPage map[PageKey][]*listing.Edit
	// unnamed listings were founded from a page alone, and take the first SKU seen there.
	unnamed map[PageKey]*listing.Edit
	// scraped listings are alone on their pages, and take the SKU that a feed or an API brings there for their variant.
	scraped map[PageKey]described
}

type described struct {
	*listing.Edit
	details *offer.Details
}

// loadShelf is for some events of a whole batch.
func loadShelf(ctx context.Context, tx Tx, events, whole []*event) (*shelf, error) {
	s := newShelf(events)
	missing, err := s.load(ctx, tx, events)
	if err != nil || len(missing) == 0 {
		return s, err
	}
	// Whoever held the lock may have founded these listings, so look again.
	if err := tx.LockFounding(ctx); err != nil {
		return nil, err
	}
	if missing, err = s.load(ctx, tx, missing); err != nil {
		return nil, err
	}
	return s, s.loadAdoptable(ctx, tx, missing, whole)
}

// newShelf has only the indexes that its events will use.
func newShelf(events []*event) *shelf {
	s := &shelf{edits: make([]*listing.Edit, 0, len(events)), byID: make(map[int64]bool, len(events)), unnamed: map[PageKey]*listing.Edit{}}
	if slices.ContainsFunc(events, func(e *event) bool { return e.SKU != "" }) {
		s.bySKU = make(map[SKUKey]*listing.Edit, len(events))
	}
	if slices.ContainsFunc(events, func(e *event) bool { return e.SKU == "" }) {
		s.byPage = make(map[PageKey][]*listing.Edit, len(events))
	}
	return s
}

// load reads the events' listings, and returns the events that have none.
func (s *shelf) load(ctx context.Context, tx Tx, events []*event) (missing []*event, err error) {
	skus := make([]SKUKey, 0, len(events))
	var pages []PageKey
	for _, e := range events {
		if e.SKU != "" {
			skus = append(skus, e.skuKey())
		} else {
			pages = append(pages, e.pageKey())
		}
	}
	if err := s.stock(tx.ListingsBySKU(ctx, skus)); err != nil {
		return nil, err
	}
	if err := s.stock(tx.ListingsByPage(ctx, pages)); err != nil {
		return nil, err
	}
	for _, e := range events {
		if e.SKU != "" && s.bySKU[e.skuKey()] == nil || e.SKU == "" && s.byPage[e.pageKey()] == nil {
			missing = append(missing, e)
		}
	}
	return missing, nil
}

// loadAdoptable reads the listings that unknown SKUs may be new names for.
func (s *shelf) loadAdoptable(ctx context.Context, tx Tx, missing, whole []*event) error {
	var pages []PageKey
	for _, e := range missing {
		if e.SKU != "" && e.URL != "" {
			pages = append(pages, e.pageKey())
		}
	}
	found, err := tx.ListingsByPage(ctx, pages)
	if err != nil || len(found) == 0 {
		return err
	}
	lone := s.loneScraped(found, whole)
	members, err := tx.Members(ctx, slices.Collect(maps.Keys(lone)))
	s.scraped = map[PageKey]described{}
	for _, m := range members {
		s.scraped[pageOf(lone[m.ID])] = described{lone[m.ID], &m.Details}
	}
	return s.stock(found, err)
}

// loneScraped leaves out a listing that some event names, since the feed may know it by that very SKU.
func (s *shelf) loneScraped(found []listing.Edit, whole []*event) map[int64]*listing.Edit {
	onPage := map[PageKey]int{}
	for i := range found {
		onPage[pageOf(&found[i])]++
	}
	named := map[SKUKey]bool{}
	for _, e := range whole {
		named[e.skuKey()] = true
	}
	lone := map[int64]*listing.Edit{}
	for i := range found {
		e := &found[i]
		if e.SKU != "" && e.Source == offer.Scrape && e.Upload == 0 && onPage[pageOf(e)] == 1 && !s.byID[e.ID] && !named[SKUKey{e.Retailer, e.SKU}] {
			lone[e.ID] = e
		}
	}
	return lone
}

func (s *shelf) stock(edits []listing.Edit, err error) error {
	for i := range edits {
		if edit := &edits[i]; !s.byID[edit.ID] {
			s.byID[edit.ID] = true
			s.put(edit)
		}
	}
	return err
}

func (s *shelf) put(edit *listing.Edit) {
	s.edits = append(s.edits, edit)
	page := pageOf(edit)
	if edit.SKU == "" {
		s.unnamed[page] = edit
	} else if s.bySKU != nil {
		s.bySKU[SKUKey{edit.Retailer, edit.SKU}] = edit
	}
	if s.byPage != nil {
		s.byPage[page] = append(s.byPage[page], edit)
	}
}

// find returns an event's listing, by SKU or else by page, founding it if there is none.
// Word that an unknown listing is gone has no listing.
func (s *shelf) find(e *event) (*listing.Edit, *offer.Fault) {
	if e.SKU == "" {
		return s.findByPage(e)
	}
	if edit := s.bySKU[e.skuKey()]; edit != nil {
		return edit, nil
	}
	page := e.pageKey()
	if edit := s.unnamed[page]; edit != nil {
		delete(s.unnamed, page)
		s.bySKU[e.skuKey()] = edit
		return edit, nil
	}
	if lone, ok := s.scraped[page]; ok && e.mayAdopt(lone.details) {
		delete(s.scraped, page)
		lone.SKU, lone.Altered, s.bySKU[e.skuKey()] = e.SKU, true, lone.Edit
		return lone.Edit, nil
	}
	return s.found(e), nil
}

func (e *event) mayAdopt(scraped *offer.Details) bool {
	return e.Source.Trust() > offer.Scrape.Trust() && e.Availability != offer.Delisted && offer.MayBeOneVariant(&e.Details, scraped)
}

func (s *shelf) findByPage(e *event) (*listing.Edit, *offer.Fault) {
	candidates := s.byPage[e.pageKey()]
	if len(candidates) == 0 {
		return s.found(e), nil
	}
	if len(candidates) > 1 {
		candidates = slices.DeleteFunc(slices.Clone(candidates), func(edit *listing.Edit) bool { return edit.Availability == offer.Delisted })
	}
	if len(candidates) != 1 {
		return nil, offer.Faultf("ambiguous_url", "several variants share %.200s; the event needs a sku to say which", e.URL)
	}
	return candidates[0], nil
}

func (s *shelf) found(e *event) *listing.Edit {
	if e.Availability == offer.Delisted && !e.Price.Known {
		return nil
	}
	edit := &listing.Edit{Listing: listing.Listing{Retailer: e.Retailer, SKU: e.SKU, Page: e.pageKey().Page}}
	s.put(edit)
	return edit
}

func pageOf(edit *listing.Edit) PageKey { return PageKey{edit.Retailer, edit.Page} }
