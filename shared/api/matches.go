package api

import (
	"context"
	"strconv"

	"lowtide/shared/match/grouping"
	"lowtide/shared/problem"
)

// Destination is the product to move a listing to, or merge a product into.
type Destination struct {
	ProductID string `json:"product_id"`
}

// SplitOff names the listings that are to be a product of their own.
type SplitOff struct {
	ListingIDs []string `json:"listing_ids" minItems:"1" maxItems:"1000"`
}

type joinInput struct {
	ID   string `path:"id"`
	Body Destination
}

type splitInput struct {
	ID   string `path:"id"`
	Body SplitOff
}

type matchDecisionsInput struct {
	Below int64 `query:"below" minimum:"0" doc:"Only decisions with a lower ID, for the next page"`
	Limit int   `query:"limit" minimum:"1" maximum:"500" default:"100"`
}

func (s *server) matchRoutes() {
	route(s.admin, "GET /products/{id}/listings", "Explain a product's listings", s.placedListings)
	route(s.admin, "POST /listings/{id}/move", "Move a listing", s.join(grouping.Move))
	route(s.admin, "POST /products/{id}/merge", "Merge a product", s.join(grouping.Merge))
	route(s.admin, "POST /products/{id}/split", "Split a product", s.split)
	route(s.admin, "GET /match-decisions", "List match decisions", func(ctx context.Context, in *matchDecisionsInput) (*reply[List[grouping.Decision]], error) {
		return list(s.Postgres.MatchDecisions(ctx, in.Below, in.Limit))
	})
	route(s.admin, "POST /match-decisions/{id}/undo", "Undo a match decision", s.undoMatch)
}

func (s *server) placedListings(ctx context.Context, in *textIDInput) (*reply[List[grouping.Listing]], error) {
	product, err := s.FindProduct(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	return list(s.Postgres.PlacedListings(ctx, product))
}

func (s *server) join(action grouping.Action) func(context.Context, *joinInput) (*reply[grouping.Decision], error) {
	return func(ctx context.Context, in *joinInput) (*reply[grouping.Decision], error) {
		ids, err := matchIDs(in.ID, in.Body.ProductID)
		if err != nil {
			return nil, err
		}
		return ok(s.DecideMatch(ctx, grouping.Order{Action: action, Subject: ids[0], Target: ids[1]}))
	}
}

func (s *server) split(ctx context.Context, in *splitInput) (*reply[grouping.Decision], error) {
	ids, err := matchIDs(append([]string{in.ID}, in.Body.ListingIDs...)...)
	if err != nil {
		return nil, err
	}
	return ok(s.DecideMatch(ctx, grouping.Order{Action: grouping.Split, Subject: ids[0], Listings: ids[1:]}))
}

func (s *server) undoMatch(ctx context.Context, in *textIDInput) (*reply[grouping.Decision], error) {
	ids, err := matchIDs(in.ID)
	if err != nil {
		return nil, err
	}
	return ok(s.UndoMatch(ctx, ids[0]))
}

func matchIDs(texts ...string) ([]int64, error) {
	ids := make([]int64, len(texts))
	for i, text := range texts {
		var err error
		if ids[i], err = strconv.ParseInt(text, 10, 64); err != nil {
			return nil, problem.NotFound.Errorf("nothing has the ID %.40q", text)
		}
	}
	return ids, nil
}
