package api

import (
	"context"
	"strconv"
	"strings"

	"lowtide/shared/compare"
	"lowtide/shared/gtin"
	"lowtide/shared/money"
	"lowtide/shared/offer"
	"lowtide/shared/problem"
)

type compareInput struct {
	ProductID string `query:"product_id"`
	GTIN      string `query:"gtin" doc:"A UPC, EAN, ISBN-13 or GTIN-14"`
	URL       string `query:"url" doc:"The product's page at any shop" maxLength:"4096"`
	Country   string `query:"country" doc:"Where the shopper is; by default the deployment's country"`
	Currency  string `query:"currency" doc:"By default that country's"`
}

// readyJSON is a body that is already encoded.
type readyJSON struct {
	ContentType string `header:"Content-Type"`
	Body        []byte
}

func (s *server) compareRoutes() {
	route(s.public, "GET /compare", "Compare prices", s.compare)
}

func (s *server) compare(ctx context.Context, in *compareInput) (*readyJSON, error) {
	ref, err := in.ref()
	if err != nil {
		return nil, err
	}
	market, err := s.market(in.Country, in.Currency)
	if err != nil {
		return nil, err
	}
	answer, err := s.comparisons.Compare(ctx, ref, market)
	return &readyJSON{ContentType: "application/json", Body: answer}, err
}

func (in *compareInput) ref() (compare.Ref, error) {
	switch {
	case in.ProductID != "" && in.GTIN+in.URL == "":
		return productRef(in.ProductID)
	case in.URL != "" && in.ProductID+in.GTIN == "":
		return compare.Ref{Page: offer.PageOf(in.URL)}, nil
	case in.GTIN != "" && in.ProductID+in.URL == "":
		code, valid := gtin.Parse(in.GTIN)
		if !valid {
			return compare.Ref{}, problem.Invalid.Errorf("gtin: %.40q is not a barcode of 8, 12, 13 or 14 digits with a right check digit", in.GTIN)
		}
		return compare.Ref{GTIN: code}, nil
	}
	return compare.Ref{}, problem.Invalid.Errorf("give exactly one of product_id, gtin and url")
}

// productRef treats IDs as opaque: text that cannot be one names a product that does not exist.
func productRef(text string) (compare.Ref, error) {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil || id <= 0 {
		return compare.Ref{}, problem.NotFound.Errorf("there is no product %.40q", text)
	}
	return compare.Ref{ID: id}, nil
}

// findProduct returns the product that an ID in a request now leads to.
func (s *server) findProduct(ctx context.Context, text string) (int64, error) {
	ref, err := productRef(text)
	if err != nil {
		return 0, err
	}
	return s.Postgres.FindProduct(ctx, ref)
}

func (s *server) market(country, currency string) (market compare.Market, err error) {
	market = compare.Market{Country: s.Settings.Country, Currency: s.Settings.Currency, Assumed: country == "" && currency == ""}
	if country = strings.ToUpper(country); country != "" && country != market.Country {
		national, known := money.CurrencyOf(country)
		if !known {
			return market, problem.Invalid.Errorf("country: %.40q is not a two-letter country code such as US", country)
		}
		market.Country, market.Currency = country, national
	}
	if currency != "" {
		if market.Currency, err = money.ParseCurrency(currency); err != nil {
			return market, problem.Invalid.Errorf("currency: %.100v", err)
		}
	}
	return market, nil
}
