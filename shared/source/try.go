package source

import (
	"context"

	"lowtide/shared/offer"
)

// Sample is what a source's first page would give.
type Sample struct {
	Offers   []offer.Preview `json:"offers"`
	Problems []string        `json:"problems"`
	More     bool            `json:"more" doc:"Whether another page follows"`
}

// Try reads one page of offers, and stores nothing.
func Try(ctx context.Context, d *Definition, reader Reader) (Sample, error) {
	page, err := firstPage(ctx, d.Selection(), reader)
	sample := Sample{Offers: []offer.Preview{}, Problems: append([]string{}, page.Problems...), More: page.Next != ""}
	for _, item := range page.Items {
		if item.Availability != offer.Delisted {
			sample.Offers = append(sample.Offers, item.Preview())
		}
	}
	return sample, err
}

func firstPage(ctx context.Context, selection *Selection, reader Reader) (Page, error) {
	if selection == nil {
		return reader.Lister.List(ctx, "")
	}
	ids := selection.Items
	if len(ids) == 0 {
		found, err := reader.Marketplace.Search(ctx, selection.Searches[0], 1)
		if ids = found.Found; err != nil || len(ids) == 0 {
			return found, err
		}
	}
	return reader.Marketplace.LookUp(ctx, ids[:reader.Marketplace.Batch(make([]Wanted, len(ids)))])
}
