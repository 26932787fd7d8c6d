package web

import (
	"fmt"
	"net/url"

	"lowtide/shared/compare"
)

// market reads where the shopper is from the query.
func (s *Site) market(v *visit) (compare.Market, error) {
	query := v.r.URL.Query()
	market, err := s.Home().For(query.Get("country"), query.Get("currency"))
	if err == nil {
		v.Market = market
	}
	return market, err
}

// Link leads to a path with parameters, given as names and values in turn, in the shopper's market.
func (v *visit) Link(path string, pairs ...string) string { return v.Root + v.inMarket(path, pairs...) }

// ProductLink is Link for a product's page.
func (v *visit) ProductLink(id int64) string { return v.Root + v.productPath(id) }

func (v *visit) productPath(id int64) string { return v.inMarket(fmt.Sprint("p/", id)) }

func (v *visit) inMarket(path string, pairs ...string) string {
	query := url.Values{}
	if v.Market.Country != "" {
		query["country"], query["currency"] = v.r.URL.Query()["country"], v.r.URL.Query()["currency"]
	}
	return withQuery(path, query, pairs...)
}

// ApartFromMarket is what the form that changes the market must keep of the query.
func (v *visit) ApartFromMarket() url.Values {
	query := v.r.URL.Query()
	for _, name := range []string{"country", "currency", "cursor"} {
		query.Del(name)
	}
	return query
}
