package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"lowtide/shared/observation"
	"lowtide/shared/offer"
	"lowtide/shared/pace"
)

// maxRun ends a source whose pages never do.
const maxRun = 24 * time.Hour

func (p *Poller) read(ctx context.Context, claim *Claim) error {
	shop, err := p.Store.Retailer(ctx, claim.Retailer)
	if err != nil {
		return err
	}
	reader, err := p.Open(ctx, &claim.Definition, shop)
	if err != nil {
		return err
	}
	if reader.Lister != nil {
		return p.list(ctx, claim, reader.Lister)
	}
	return p.ask(ctx, claim, reader.Marketplace)
}

// list saves its place after each page, so another run can go on from there.
func (p *Poller) list(ctx context.Context, claim *Claim, lister Lister) error {
	var previous []offer.Item
	for {
		page, err := lister.List(ctx, claim.Cursor)
		if err != nil {
			return err
		}
		repeats := len(previous) > 0 && slices.EqualFunc(previous, page.Items, func(a, b offer.Item) bool { return a.SKU == b.SKU && a.URL == b.URL })
		if repeats || page.Next != "" && (page.Next == claim.Cursor || time.Since(claim.Started) > maxRun) {
			page.Next, page.Problems = "", append(page.Problems, "the pages repeat or do not end, so the run stopped there; if offers are missing, check the paging")
		}
		previous, claim.Cursor = page.Items, page.Next
		if err := p.publish(ctx, claim, &page, claim.Round); err != nil || page.Next == "" {
			return err
		}
	}
}

// ask goes through the items that are due, the most wanted first. Under a scarce quota some always
// are, and it ends only with its context.
func (p *Poller) ask(ctx context.Context, claim *Claim, market Marketplace) error {
	// Priorities are worked out afresh about this often.
	const planFor = 30 * time.Second
	for {
		wanted, err := p.Store.WantedItems(ctx, claim)
		if err != nil {
			return err
		}
		queue := p.prioritise(ctx, slices.Clone(wanted), time.Duration(claim.Every))
		if len(queue) == 0 {
			return nil
		}
		for planned := time.Now(); len(queue) > 0 && time.Since(planned) < planFor; {
			count := 1
			if queue[0].IsSearch {
				err = p.search(ctx, claim, market, queue[0])
			} else {
				count = market.Batch(queue)
				round := claim.Gap() * time.Duration(len(wanted)/market.Batch(slices.Repeat(queue[:1], 100)))
				err = p.lookUp(ctx, claim, market, queue[:count], round)
			}
			if err != nil {
				return errors.Join(err, p.setBack(ctx, claim, queue[:count], err))
			}
			queue = queue[count:]
		}
	}
}

// setBack sends what failed to the end of the queue, or one bad item would come first in every run.
func (p *Poller) setBack(ctx context.Context, claim *Claim, failed []Wanted, cause error) error {
	if _, limited := errors.AsType[*pace.Later](cause); limited || ctx.Err() != nil {
		return nil //nolint:nilerr // They were not at fault.
	}
	page := Page{AskedAt: time.Now()}
	if failed[0].IsSearch {
		page.AskedAt = page.AskedAt.Add(10*time.Minute - searchEvery)
	}
	return p.Store.MarkAsked(ctx, claim, failed, &page)
}

func (p *Poller) lookUp(ctx context.Context, claim *Claim, market Marketplace, batch []Wanted, round time.Duration) error {
	ids := make([]string, len(batch))
	for i, item := range batch {
		ids[i] = item.ID
	}
	page, err := market.LookUp(ctx, ids)
	if err != nil {
		return err
	}
	if err := p.publish(ctx, claim, &page, round); err != nil {
		return err
	}
	return p.Store.MarkAsked(ctx, claim, batch, &page)
}

// search only finds items. They are looked up in their turn, like any other.
func (p *Poller) search(ctx context.Context, claim *Claim, market Marketplace, search Wanted) error {
	number := 1
	if saved, page, _ := strings.Cut(claim.Cursor, "\n"); saved == search.ID {
		number, _ = strconv.Atoi(page)
	}
	for ; ; number++ {
		page, err := market.Search(ctx, search.ID, number)
		if err != nil {
			return err
		}
		var finished []Wanted
		if claim.Cursor = search.ID + "\n" + strconv.Itoa(number+1); page.Next == "" || number >= claim.Selection().SearchPages {
			finished, claim.Cursor = []Wanted{search}, ""
		}
		if err := cmp.Or(p.Store.MarkAsked(ctx, claim, finished, &page), p.Store.SavePage(ctx, claim, &page)); err != nil || finished != nil {
			return err
		}
	}
}

// publish sends a page's items on. Round is how long it takes to come back to one of them.
func (p *Poller) publish(ctx context.Context, claim *Claim, page *Page, round time.Duration) error {
	const missedPolls = 4
	freshFor := cmp.Or(time.Duration(claim.StaleAfter), missedPolls*max(time.Duration(claim.Every), round))
	at := page.AskedAt.Truncate(time.Millisecond)
	observations := make([]observation.Observation, len(page.Items))
	for i, item := range page.Items {
		observations[i] = observation.Observation{
			Item: item, EventID: fmt.Sprint(claim.ID, "-", at.UnixMilli(), "-", i), Retailer: claim.Retailer, At: at,
			Source: offer.API, FreshFor: freshFor, NoHistory: claim.Policy.NoHistory,
		}
	}
	if err := p.Topic.PublishObservations(ctx, observations); err != nil {
		return err
	}
	return p.Store.SavePage(ctx, claim, page)
}
