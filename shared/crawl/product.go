package crawl

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"lowtide/shared/observation"
	"lowtide/shared/offer"
	"lowtide/shared/polite"
)

func (w *worker) readProduct(ctx context.Context, p *Page) error {
	run := &w.Run
	known, err := w.known(ctx, p, p.Memory.Items)
	if err != nil {
		return err
	}
	if covered := coverage(known); covered > 0 {
		run.Seen += covered
		run.Covered += covered
		return nil
	}
	if w.CategoryOnly && p.Tile != nil {
		return w.publishTile(ctx, p)
	}
	at, err := w.look(ctx, p)
	if _, empty := errors.AsType[barren](err); empty {
		return w.giveUp(ctx, p, err)
	}
	if err != nil {
		return err
	}
	for _, fault := range p.Memory.Faults {
		run.Seen++
		run.fail(Failure{URL: p.URL, Reason: fault, HTMLKey: p.Memory.HTMLKey})
	}
	// A page that has not changed confirms its offers, which keeps them fresh.
	return w.publish(ctx, p, p.Memory.Items, at, p.Memory.HTMLKey)
}

// giveUp records a page that cannot be read. A product that still exists then has what its category says.
func (w *worker) giveUp(ctx context.Context, p *Page, cause error) error {
	run := &w.Run
	empty, isEmpty := errors.AsType[barren](cause)
	failure := Failure{URL: p.URL, Reason: cause.Error(), HTMLKey: empty.htmlKey}
	isGone, isForbidden := errors.Is(cause, errGone), errors.Is(cause, polite.ErrDisallowed)
	if isForbidden {
		if run.Forbidden++; run.Forbidden == 1 {
			run.note(failure)
		}
	}
	switch {
	case p.Tile != nil && p.Tile.Price.Known && !isGone:
		if !isForbidden {
			failure.Reason += "; its category's price was taken"
			run.note(failure)
		}
		return w.publishTile(ctx, p)
	case isForbidden || isEmpty && p.Unsure && p.Memory.ReadAt.IsZero():
		return nil
	case p.Kind == Product:
		run.Seen++
	}
	if run.fail(failure); isGone {
		return w.Store.HastenLinkCheck(ctx, offer.PageOf(p.URL))
	}
	return nil
}

func (w *worker) publishTile(ctx context.Context, p *Page) error {
	item := p.Tile.Item
	if fault := item.Check(w.shop); fault != nil {
		w.Run.Seen++
		w.Run.fail(Failure{URL: p.URL, Reason: fault.Message, HTMLKey: p.Tile.HTMLKey})
		return nil
	}
	// A tile says less than the product's own page has, and must not replace that.
	if p.Memory.ReadAt.IsZero() {
		item = withStock(item)
	} else {
		item.Details = offer.Details{}
	}
	return w.publish(ctx, p, []offer.Item{item}, p.Tile.At, p.Tile.HTMLKey)
}

// known returns the listings that a page's items could be.
func (w *worker) known(ctx context.Context, p *Page, items []offer.Item) ([]Known, error) {
	pages, skus := []offer.Page{offer.PageOf(p.URL)}, []string{}
	if p.Memory.URL != "" {
		pages = append(pages, offer.PageOf(p.Memory.URL))
	}
	for i := range items {
		pages, skus = append(pages, offer.PageOf(items[i].URL)), append(skus, items[i].SKU)
	}
	return w.Store.KnownListings(ctx, w.Retailer, pages, skus)
}

func (w *worker) publish(ctx context.Context, p *Page, items []offer.Item, at time.Time, htmlKey string) error {
	taken, err := w.Store.ClaimSKUs(ctx, w.Claim, offer.PageOf(p.URL), items)
	if err != nil {
		return err
	}
	items = name(items, taken)
	known, err := w.known(ctx, p, items)
	if err != nil {
		return err
	}
	p.disownIfMoved(known, items)
	run, found := &w.Run, identify(items, known)
	run.Seen, run.Sent, run.Covered = run.Seen+len(items), run.Sent+len(found.items), run.Covered+found.covered
	for range found.unclear {
		run.fail(Failure{URL: p.URL, Reason: "it is not clear which of the page's listings this price is for", HTMLKey: htmlKey})
	}
	at = at.Truncate(time.Millisecond)
	for _, item := range found.items {
		p.Sent = append(p.Sent, Sent{SKU: item.SKU, Page: offer.PageOf(item.URL), At: at})
	}
	freshFor := w.freshFor(p)
	var observations []observation.Observation
	for i, item := range slices.Concat(found.items, found.doubles) {
		observations = append(observations, observation.Observation{
			Item: item, EventID: fmt.Sprintf("scrape-%x-%d-%d", uint64(offer.PageOf(p.URL)), at.UnixMilli(), i), Retailer: w.Retailer, At: at,
			Source: offer.Scrape, FreshFor: freshFor, RawHTMLKey: htmlKey,
		})
	}
	return w.Topic.PublishObservations(ctx, observations)
}

// disownIfMoved stops taking a listing for the page's own once its address redirects, as it may to a successor.
func (p *Page) disownIfMoved(known []Known, items []offer.Item) {
	asked := offer.PageOf(p.URL)
	if p.Memory.URL == "" || offer.PageOf(p.Memory.URL) == asked || slices.ContainsFunc(items, func(i offer.Item) bool { return offer.PageOf(i.URL) == asked }) {
		return
	}
	for i := range known {
		known[i].Elsewhere = known[i].Elsewhere || offer.PageOf(known[i].URL) == asked
	}
}

// freshFor allows for one missed run, however long the shop's rate makes a run.
func (w *worker) freshFor(p *Page) time.Duration {
	address, _ := url.Parse(p.URL)
	round := time.Duration(min(float64(w.Run.Queued)*float64(w.visitor.GapAt(address)), float64(maxRunAge)))
	return max(offer.DefaultFreshFor, 2*time.Duration(w.Every), 2*round)
}
