package web

import (
	"fmt"
	"net/url"
	"slices"
	"time"

	"lowtide/shared/compare"
	"lowtide/shared/match/grouping"
)

// reviewsAhead is how many reviews can be skipped before the first comes round again.
const reviewsAhead = 100

type matchPage struct {
	*grouping.Review
	Sides   [2]matchSide
	Fields  []comparedField
	Waiting int
	// Next is the place in the queue that skipping leads to, and Last the decision that was just made.
	Next, Last int64
}

type matchSide struct {
	grouping.Listing
	Offer *compare.Offer
	Words []word
}

func (s *Site) matchReview(v *visit) (*page, error) {
	reviews, err := s.Postgres.MatchReviews(v.ctx, reviewsAhead)
	m := &matchPage{Waiting: len(reviews), Last: number(v.Field("last"))}
	shown := &page{template: "operator-matches", Title: "Match review", Data: m}
	if len(reviews) == 0 {
		return shown, err
	}
	place := number(v.Field("skip")) % int64(len(reviews))
	m.Review, m.Next = &reviews[place], place+1
	a, b := m.Listing, m.Candidate
	products, listings, err := s.Postgres.ProductsOffers(v.ctx, []int64{a.ProductID, b.ProductID})
	for i, l := range []grouping.Listing{a, b} {
		m.Sides[i] = matchSide{Listing: l, Words: wordsOf(l.Title, []string{b.Title, a.Title}[i])}
		own := slices.DeleteFunc(slices.Clone(listings[l.ProductID]), func(other compare.Listing) bool { return other.ID != l.ID })
		if offers := s.Home().Offers(products[l.ProductID], own, time.Now()); len(offers) > 0 {
			m.Sides[i].Offer = &offers[0]
		}
	}
	m.Fields = []comparedField{compareField("Brand", a.Brand, b.Brand), compareField("Model", a.MPN, b.MPN), compareField("Barcode", barcode(a.GTIN), barcode(b.GTIN))}
	return shown, err
}

func (s *Site) settleMatch(v *visit) (*page, error) {
	next := url.Values{"skip": {v.Field("skip")}}
	switch action := v.Field("do"); action {
	case "undo":
		_, err := s.UndoMatch(v.ctx, number(v.Field("decision")))
		if err != nil {
			return nil, err
		}
	case "accept", "reject":
		settled, err := s.SettleMatchReview(v.ctx, reviewNumber(v), action == "accept")
		if err != nil {
			return nil, err
		}
		next.Set("last", fmt.Sprint(settled.DecisionID))
		next.Set("was", action)
	default:
		return nil, errNoAction
	}
	return v.goTo(withQuery(v.Path(), next), "")
}

// reviewNumber reads an ID such as m12 or p12.
func reviewNumber(v *visit) int64 {
	id := v.Field("review")
	return number(id[min(1, len(id)):])
}
