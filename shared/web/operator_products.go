package web

import (
	"fmt"
	"regexp"

	"lowtide/shared/compare"
	"lowtide/shared/match/grouping"
	"lowtide/shared/problem"
	"lowtide/shared/search"
)

type decisionsPage struct {
	Found     []search.Result
	Decisions []grouping.Decision
	// Older is the cursor of the next page, or 0.
	Older int64
}

// decisions finds the product to merge or split, and lists what can be undone.
func (s *Site) decisions(v *visit) (*page, error) {
	if id, err := s.FindProduct(v.ctx, productID(v.Field("q"))); err == nil {
		return v.goTo(fmt.Sprint("operator/products/", id), "")
	}
	found, err := s.named(v)
	if err != nil {
		return nil, err
	}
	d := decisionsPage{Found: found}
	if d.Decisions, err = s.Postgres.MatchDecisions(v.ctx, number(v.Field("below")), rowsShown); len(d.Decisions) == rowsShown {
		d.Older = d.Decisions[rowsShown-1].ID
	}
	return &page{template: "operator-products", Title: "Products", Data: d}, err
}

// named returns the first products that the query's words find.
func (s *Site) named(v *visit) ([]search.Result, error) {
	query, err := queryOf(v, s.Home())
	if query.Limit = choicesShown; err != nil || query.Name == "" {
		return nil, err
	}
	found, err := s.searches.Search(v.ctx, query)
	return found.Data, err
}

var productAddress = regexp.MustCompile(`/(?:p|products)/(\d+)`)

// productID reads an ID, or the address of a product's page on this site.
func productID(typed string) string {
	if found := productAddress.FindStringSubmatch(typed); found != nil {
		return found[1]
	}
	return typed
}

func (s *Site) undo(v *visit) (*page, error) {
	undone, err := s.UndoMatch(v.ctx, number(v.Field("decision")))
	return v.done("Undone: "+undone.Summary+".", err)
}

type listingsPage struct {
	compare.Product
	Listings []grouping.Listing
	// Last is the decision that was just made.
	Last int64
}

func (s *Site) listings(v *visit) (*page, error) {
	id, err := s.FindProduct(v.ctx, v.r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	products, err := s.Postgres.Products(v.ctx, []int64{id})
	if err != nil {
		return nil, err
	}
	listings, err := s.Postgres.PlacedListings(v.ctx, id)
	return &page{template: "operator-listings", Title: "Merge or split", Data: listingsPage{products[id], listings, number(v.Field("last"))}}, err
}

func (s *Site) regroup(v *visit) (*page, error) {
	order := grouping.Order{Action: grouping.Action(v.Field("do")), Subject: number(v.r.PathValue("id"))}
	switch order.Action {
	case grouping.Split:
		order.Listings = each(v.r.PostForm["listing"], number)
	case grouping.Merge:
		if order.Target = number(productID(v.Field("into"))); order.Target == 0 {
			return nil, problem.Invalid.Errorf("give the other product's ID, or paste the address of its page")
		}
	default:
		return nil, errNoAction
	}
	decision, err := s.DecideMatch(v.ctx, order)
	if err != nil {
		return nil, err
	}
	return v.goTo(fmt.Sprintf("%s?last=%d", v.Path(), decision.ID), "You "+decision.Summary+".")
}
