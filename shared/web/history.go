package web

import (
	"context"
	"slices"
	"time"

	"lowtide/shared/history"
	"lowtide/shared/money"
	"lowtide/shared/offer"
	"lowtide/shared/rate"
	"lowtide/shared/web/chart"
)

// historyPatience is how long a page waits for its chart, before it goes without.
const historyPatience = 2 * time.Second

type span struct {
	ID, Name string
	length   time.Duration
}

var (
	usualSpan = span{"3m", "3 months", 91 * day}
	spans     = []span{{"1w", "Week", 7 * day}, {"1m", "Month", 31 * day}, usualSpan, {"1y", "Year", 365 * day}, {"all", "All", 36500 * day}}
)

type historyPanel struct {
	// Plot is nil if there is nothing to draw, or if the history could not be read and Failed is set.
	Plot     *chart.Plot
	Failed   bool
	Spans    []span
	Chosen   span
	Currency money.Currency
}

// historyPanel never fails, because a page is still of use without its chart.
func (s *Site) historyPanel(v *visit, product int64, currency money.Currency, mark chart.Mark) *historyPanel {
	panel := &historyPanel{Spans: spans, Chosen: usualSpan, Currency: currency}
	if at := slices.IndexFunc(spans, func(s span) bool { return s.ID == v.Field("range") }); at >= 0 {
		panel.Chosen = spans[at]
	}
	ctx, cancel := context.WithTimeout(v.ctx, historyPatience)
	defer cancel()
	past, lines, err := s.lines(ctx, product, currency, panel.Chosen.length)
	if panel.Failed = err != nil; panel.Failed {
		v.log(err)
	} else if len(lines) > 0 {
		panel.Plot = chart.Draw(lines, past.From, past.To, currency, mark)
	}
	return panel
}

func (s *Site) lines(ctx context.Context, product int64, currency money.Currency, length time.Duration) (history.Chart, []history.Line, error) {
	now := time.Now()
	past := history.Chart{Store: s.ClickHouse, Listings: map[int64]history.Listing{}, From: now.Add(-length), To: now}
	listings, err := s.Postgres.ProductListings(ctx, product)
	if err != nil {
		return past, nil, err
	}
	for _, l := range listings {
		past.Listings[l.ID] = l
	}
	rates, err := s.Postgres.Rates(ctx)
	if err != nil {
		return past, nil, err
	}
	lines, err := past.Lines(ctx, rate.Into(currency, rates))
	return past, lines, err
}

// colourOf is 0 for an offer that has no line.
func (h *historyPanel) colourOf(retailer string, condition offer.Condition) int {
	if h.Plot != nil {
		for _, line := range h.Plot.Lines {
			if line.Retailer == retailer && line.Condition == condition {
				return line.Colour
			}
		}
	}
	return 0
}
