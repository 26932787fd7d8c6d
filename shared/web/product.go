package web

import (
	"cmp"
	"fmt"
	"slices"

	"lowtide/shared/compare"
	"lowtide/shared/money"
	"lowtide/shared/notify"
)

// offersShown keeps the page light. A link shows the rest, up to what a function can return.
const offersShown, mostOffers = 20, 2000

type productPage struct {
	compare.Description
	Best          *compare.Offer
	Offers, Apart []offerRow
	OfferCount    int
	// Hidden is how many offers are not on the page.
	Hidden   int
	Levels   []string
	Currency money.Currency
	Verdict  *verdict
	History  *historyPanel
	Wish     wishForm
	// Email is set if this browser has confirmed one.
	Email, PushKey string
}

type offerRow struct {
	compare.Offer
	IsBest bool
	// Colour is that of the shop's line on the chart.
	Colour int
}

func (s *Site) product(v *visit) (*page, error) {
	market, err := s.market(v)
	if err != nil {
		return nil, err
	}
	id, err := s.FindProduct(v.ctx, v.r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	answer, _, err := s.comparisons.Current(v.ctx, id, market)
	if err != nil {
		return nil, err
	}
	details, err := s.Postgres.ProductDetails(v.ctx, id)
	if err != nil {
		return nil, err
	}
	p := &productPage{
		Description: compare.Describe(answer.Product, details), Best: answer.Best, OfferCount: len(answer.Offers) + len(answer.Apart),
		Levels: levels(answer.Product.Category), Currency: currencyOf(answer, market), Verdict: verdictOf(answer), Wish: wishOf(answer, market),
	}
	p.History = s.historyPanel(v, id, p.Currency, p.Verdict.mark())
	p.Offers, p.Apart = p.rows(v, answer.Offers), p.rows(v, answer.Apart)
	// Without a signing secret there is no key, and the page offers no push.
	p.PushKey, _, _ = notify.VAPIDKeys(s.Signer())
	if known, err := s.remembered(v, emailCookie); err == nil {
		p.Email = known.Email
	}
	return &page{template: "product", Title: cmp.Or(p.Title, fmt.Sprint("Product ", id)), Data: p}, nil
}

func (p *productPage) rows(v *visit, offers []compare.Offer) (rows []offerRow) {
	limit := offersShown
	if v.Field("offers") == "all" {
		limit = mostOffers
	}
	for i, o := range offers {
		if isBest := p.Best != nil && o.ListingID == p.Best.ListingID; i < limit || isBest {
			rows = append(rows, offerRow{Offer: o, IsBest: isBest, Colour: p.History.colourOf(o.Retailer, o.Condition)})
		}
	}
	p.Hidden += len(offers) - len(rows)
	return rows
}

// currencyOf is the one that an answer is in, which is not the market's if nothing converts into that.
func currencyOf(answer compare.Answer, market compare.Market) money.Currency {
	if offers := slices.Concat(answer.Offers, answer.Apart); len(offers) > 0 {
		return offers[0].Currency
	}
	return market.Currency
}

// minor reads back an amount that Lowtide wrote.
func minor(decimal string, currency money.Currency) money.Minor {
	amount, _ := currency.Parse(decimal)
	return amount
}
