package pipeline

import (
	"context"
	"slices"

	"lowtide/shared/listing"
	"lowtide/shared/observation"
	"lowtide/shared/offer"
)

// shelf holds the listings that a batch is about, and finds each observation's.
type shelf struct {
	edits  []*listing.Edit
	byID   map[int64]bool
	bySKU  map[SKUKey]*listing.Edit
	byPage map[PageKey][]*listing.Edit
	// unnamed listings were founded from a page alone, and take the first SKU seen there.
	unnamed map[PageKey]*listing.Edit
	// scraped listings are alone on their pages, and take the first SKU that a feed or an API brings there.
	scraped map[PageKey]*listing.Edit
	// paged says that some event has no SKU; if none does, byPage is not kept.
	paged bool
}

func loadShelf(ctx context.Context, tx Tx, events []*event) (*shelf, error) {
	s := &shelf{
		edits: make([]*listing.Edit, 0, len(events)), byID: make(map[int64]bool, len(events)),
		bySKU: make(map[SKUKey]*listing.Edit, len(events)), byPage: map[PageKey][]*listing.Edit{}, unnamed: map[PageKey]*listing.Edit{},
		paged: slices.ContainsFunc(events, func(e *event) bool { return e.SKU == "" }),
	}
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
	pages := make([]PageKey, 0, len(missing))
	for _, e := range missing {
		if e.SKU != "" && e.URL != "" {
			pages = append(pages, pageKey(&e.Observation))
		}
	}
	if err := s.stock(tx.UnnamedListings(ctx, pages)); err != nil {
		return nil, err
	}
	return s, s.stockScraped(tx.LoneScrapedListings(ctx, pages))
}

// stockScraped leaves out a listing that an event names, since the feed may know it by that very SKU.
func (s *shelf) stockScraped(edits []listing.Edit, err error) error {
	edits = slices.DeleteFunc(edits, func(e listing.Edit) bool { return s.byID[e.ID] })
	s.scraped = make(map[PageKey]*listing.Edit, len(edits))
	for i := range edits {
		s.scraped[PageKey{edits[i].Retailer, edits[i].Page}] = &edits[i]
	}
	return s.stock(edits, err)
}

// load reads the events' listings, and returns the events that have none.
func (s *shelf) load(ctx context.Context, tx Tx, events []*event) (missing []*event, err error) {
	skus := make([]SKUKey, 0, len(events))
	var pages []PageKey
	for _, e := range events {
		if e.SKU != "" {
			skus = append(skus, SKUKey{e.Retailer, e.SKU})
		} else {
			pages = append(pages, pageKey(&e.Observation))
		}
	}
	if err := s.stock(tx.ListingsBySKU(ctx, skus)); err != nil {
		return nil, err
	}
	if err := s.stock(tx.ListingsByPage(ctx, pages)); err != nil {
		return nil, err
	}
	for _, e := range events {
		if e.SKU != "" && s.bySKU[SKUKey{e.Retailer, e.SKU}] == nil || e.SKU == "" && s.byPage[pageKey(&e.Observation)] == nil {
			missing = append(missing, e)
		}
	}
	return missing, nil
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
	page := PageKey{edit.Retailer, edit.Page}
	if edit.SKU != "" {
		s.bySKU[SKUKey{edit.Retailer, edit.SKU}] = edit
	} else {
		s.unnamed[page] = edit
	}
	if s.paged {
		s.byPage[page] = append(s.byPage[page], edit)
	}
}

// find returns an observation's listing, by SKU or else by page, founding it if there is none.
// Word that an unknown listing is gone has no listing.
func (s *shelf) find(o *observation.Observation) (*listing.Edit, *offer.Fault) {
	if o.SKU == "" {
		return s.findByPage(o)
	}
	name := SKUKey{o.Retailer, o.SKU}
	if edit := s.bySKU[name]; edit != nil {
		return edit, nil
	}
	page := pageKey(o)
	if edit := s.unnamed[page]; edit != nil {
		delete(s.unnamed, page)
		s.bySKU[name] = edit
		return edit, nil
	}
	if edit := s.scraped[page]; edit != nil && o.Source.Trust() > offer.Scrape.Trust() && o.Availability != offer.Delisted {
		delete(s.scraped, page)
		edit.SKU, edit.Altered, s.bySKU[name] = o.SKU, true, edit
		return edit, nil
	}
	return s.found(page, o), nil
}

func (s *shelf) findByPage(o *observation.Observation) (*listing.Edit, *offer.Fault) {
	page := pageKey(o)
	all := s.byPage[page]
	listed := slices.DeleteFunc(slices.Clone(all), func(e *listing.Edit) bool { return e.Availability == offer.Delisted })
	switch {
	case len(all) == 0:
		return s.found(page, o), nil
	case len(all) == 1:
		return all[0], nil
	case len(listed) == 1:
		return listed[0], nil
	}
	return nil, offer.Faultf("ambiguous_url", "several variants share %.200s; the event needs a sku to say which", o.URL)
}

func (s *shelf) found(page PageKey, o *observation.Observation) *listing.Edit {
	if o.Availability == offer.Delisted && !o.Price.Known {
		return nil
	}
	edit := &listing.Edit{Listing: listing.Listing{Retailer: page.Retailer, SKU: o.SKU, Page: page.Page}}
	s.put(edit)
	return edit
}

func pageKey(o *observation.Observation) PageKey { return PageKey{o.Retailer, offer.PageOf(o.URL)} }
