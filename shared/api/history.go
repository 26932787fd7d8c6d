package api

import (
	"context"
	"slices"
	"strings"
	"time"

	"lowtide/shared/history"
	"lowtide/shared/problem"
)

type historyInput struct {
	ID        string   `path:"id"`
	From      string   `query:"from" doc:"A date or a time (RFC 3339); by default the beginning, or for days a year ago"`
	To        string   `query:"to" doc:"A date, which is included, or a time, which is not"`
	Interval  string   `query:"interval" enum:"change,day" default:"change" doc:"Every change, or each retailer's daily low and high"`
	Retailers []string `query:"retailer" doc:"Only these retailers"`
	Limit     int      `query:"limit" minimum:"1" maximum:"10000" default:"10000" doc:"The most changes in a page"`
	Cursor    string   `query:"cursor" doc:"The next_cursor of the page before"`
}

// ClickHouse holds no time outside these.
var earliest, latest = time.Date(1900, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(2260, 1, 1, 0, 0, 0, 0, time.UTC)

func (s *server) historyRoutes() {
	route(s.public, "GET /products/{id}/history", "Get price history", s.history, forShoppers)
}

func (s *server) history(ctx context.Context, in *historyInput) (*reply[history.Page], error) {
	chart := history.Chart{Store: s.ClickHouse, Listings: map[int64]history.Listing{}}
	var err error
	if chart.From, chart.To, err = in.span(); err != nil {
		return nil, err
	}
	product, err := s.FindProduct(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	listings, err := s.Postgres.ProductListings(ctx, product)
	if err != nil {
		return nil, err
	}
	for _, l := range listings {
		if len(in.Retailers) == 0 || slices.Contains(in.Retailers, l.Retailer) {
			chart.Listings[l.ID] = l
		}
	}
	if in.Interval == "day" {
		return ok(chart.Days(ctx, time.Now()))
	}
	return ok(chart.Changes(ctx, in.Cursor, in.Limit))
}

func (in *historyInput) span() (from, to time.Time, err error) {
	const unreadable = "%s: %.60q is not a date such as 2027-01-31 or a time such as 2027-01-31T12:00:00Z"
	from, valid := parseTime(in.From)
	if !valid && in.From != "" {
		return from, to, problem.Invalid.Errorf(unreadable, "from", in.From)
	}
	switch to, valid = parseTime(in.To); {
	case in.To == "":
		to = latest
	case !valid:
		return from, to, problem.Invalid.Errorf(unreadable, "to", in.To)
	case len(in.To) == len(time.DateOnly):
		to = to.AddDate(0, 0, 1)
	}
	if from.After(to) {
		return from, to, problem.Invalid.Errorf("from: %s is later than to, %s", in.From, in.To)
	}
	return from, to, nil
}

// parseTime reads a date, or a time. A + that was not escaped arrives as a space.
func parseTime(text string) (time.Time, bool) {
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		at, err := time.Parse(layout, strings.Replace(text, " ", "+", 1))
		switch {
		case err != nil:
		case at.Before(earliest):
			return earliest, true
		case at.After(latest):
			return latest, true
		default:
			return at, true
		}
	}
	return time.Time{}, false
}
