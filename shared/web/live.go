package web

import (
	"errors"
	"slices"
	"time"

	"lowtide/shared/change"
	"lowtide/shared/compare"
)

const (
	changesShown = 14
	// changesRead bounds the look for the latest changes.
	changesRead = 2000
	maxLookups  = 50
)

type liveRow struct {
	change.Record
	Product compare.Product
	// Percent is how far the price moved, and Fell which way.
	Percent float64
	Fell    bool
}

// live shows the latest changes. From there on its script follows /events/products.
func (s *Site) live(v *visit) (*page, error) {
	latest, err := s.latestChanges(v)
	if err != nil {
		return nil, err
	}
	products, err := s.Postgres.Products(v.ctx, each(latest, func(r change.Record) int64 { return r.ProductID }))
	rows := each(latest, func(r change.Record) liveRow {
		price, previous := minor(*r.Price, r.Currency), minor(*r.PreviousPrice, r.Currency)
		return liveRow{r, products[r.ProductID], 100 * float64(max(price-previous, previous-price)) / float64(previous), price < previous}
	})
	return &page{template: "live", Title: "Live prices", Data: struct {
		Rows  []liveRow
		Blank liveRow
	}{Rows: rows}}, err
}

// latestChanges returns moves of prices, newest first. The log is read forwards, so it looks ever further back.
func (s *Site) latestChanges(v *visit) (moves []change.Record, err error) {
	for _, back := range []time.Duration{time.Second, 20 * time.Second, 10 * time.Minute, 6 * time.Hour} {
		cursor, err := s.Postgres.CursorAt(v.ctx, time.Now().Add(-back))
		if errors.Is(err, change.ErrGone) {
			break
		} else if err != nil {
			return nil, err
		}
		logged, err := s.Postgres.Changes(v.ctx, cursor, changesRead)
		if err != nil {
			return nil, err
		}
		if moves = lastMoves(logged); len(moves) == changesShown || logged.Full {
			break
		}
	}
	return moves, nil
}

func lastMoves(logged change.Page) (moves []change.Record) {
	withdrawn := map[int64][]int32{}
	for _, entry := range slices.Backward(logged.Changes) {
		withdrawn[entry.ListingID] = append(withdrawn[entry.ListingID], entry.Withdraws...)
		if slices.Contains(withdrawn[entry.ListingID], entry.Version) {
			continue
		}
		if r := entry.Record(); r.Kind == change.Price && r.Price != nil && r.PreviousPrice != nil && *r.Price != *r.PreviousPrice {
			if moves = append(moves, r); len(moves) == changesShown {
				break
			}
		}
	}
	return moves
}

// liveProducts names the products of the changes that the page is about to show.
func (s *Site) liveProducts(v *visit) (*page, error) {
	ids := each(v.r.URL.Query()["id"], number)
	products, err := s.Postgres.Products(v.ctx, ids[:min(len(ids), maxLookups)])
	for id, product := range products {
		product.ImageURL = v.ownPath(product.ImageURL)
		products[id] = product
	}
	return v.answer(products, err)
}
