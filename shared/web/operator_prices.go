package web

import (
	"fmt"
	"net/url"
	"slices"

	"lowtide/shared/compare"
	"lowtide/shared/money"
	"lowtide/shared/review"
	"lowtide/shared/web/chart"
)

type pricePage struct {
	*review.Item
	Queue []review.Item
	// Next is the review after this one in the queue.
	Next    string
	Product compare.Product
	// ShownIn is the currency of the accepted price, which need not be the held one's.
	ShownIn money.Currency
	Others  []compare.Offer
	History *historyPanel
	// Evidence is where the stored page has the price. If it cannot be read, NoEvidence says why.
	Evidence   []excerpt
	NoEvidence string
}

func (s *Site) priceReview(v *visit) (*page, error) {
	queue, err := s.Postgres.PriceReviews(v.ctx, reviewsAhead)
	p := &pricePage{Queue: queue}
	shown := &page{template: "operator-prices", Title: "Price review", Data: p}
	if len(queue) == 0 {
		return shown, err
	}
	place := max(0, slices.IndexFunc(queue, func(item review.Item) bool { return item.ID == v.Field("review") }))
	p.Item, p.Next = &queue[place], queue[(place+1)%len(queue)].ID
	answer, _, err := s.comparisons.Current(v.ctx, p.ProductID, compare.Market{Country: s.Settings.Country, Currency: p.Currency})
	if err != nil {
		return nil, err
	}
	p.Product, p.ShownIn = answer.Product, p.Currency
	for _, o := range slices.Concat(answer.Offers, answer.Apart) {
		if o.Retailer == p.Retailer && o.SKU == p.SKU && o.URL == p.URL {
			_, p.ShownIn = asked(&o)
		}
	}
	p.Others = slices.DeleteFunc(slices.Concat(answer.Offers, answer.Apart), func(o compare.Offer) bool { return o.Retailer == p.Retailer || o.Price == nil })
	p.Others = p.Others[:min(len(p.Others), choicesShown)]
	p.History = s.historyPanel(v, p.ProductID, p.Currency, chart.Mark{Name: "Held", Price: minor(p.Price, p.Currency)})
	if p.RawHTMLKey != "" {
		source, err := s.Bucket.Page(v.ctx, p.RawHTMLKey)
		if p.Evidence = aroundPrice(string(source), p.Price); isShown(err) {
			p.NoEvidence = sentence(err.Error())
		} else if err != nil {
			v.log(err)
			p.NoEvidence = "The stored page cannot be read just now."
		}
	}
	return shown, nil
}

func (s *Site) settlePrice(v *visit) (*page, error) {
	action := v.Field("do")
	if action != "accept" && action != "reject" {
		return nil, errNoAction
	}
	item, err := s.SettlePriceReview(v.ctx, reviewNumber(v), action == "accept")
	if err != nil {
		return nil, err
	}
	notice := fmt.Sprintf("%s at %s is %s.", v.Money(item.Price, item.Currency), item.Retailer, item.State)
	return v.goTo(withQuery(v.Path(), url.Values{"review": {v.Field("next")}}), notice)
}
