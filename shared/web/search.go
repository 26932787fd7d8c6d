package web

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"lowtide/shared/compare"
	"lowtide/shared/gtin"
	"lowtide/shared/money"
	"lowtide/shared/offer"
	"lowtide/shared/problem"
	"lowtide/shared/search"
)

const (
	resultsShown = 24
	choicesShown = 8
	maxNameBytes = 500
)

type searchPage struct {
	search.Page
	Currency money.Currency
	// Brands, Categories and Shops are those most common among the results, to filter by.
	Brands, Categories, Shops []string
	// UnknownLink means that a shop's link was pasted which leads to no product.
	UnknownLink, Filtered bool
}

func (s *Site) search(v *visit) (*page, error) {
	market, err := s.market(v)
	if err != nil {
		return nil, err
	}
	typed, results := v.Field("q"), &searchPage{Currency: market.Currency}
	shown := &page{template: "search", Title: cmp.Or(typed, v.Field("category"), v.Field("brand"), v.Field("retailer"), "All products"), Data: results}
	if ref, exact := refOf(typed); exact {
		id, err := s.productAt(v, ref, market)
		switch {
		case err == nil:
			return v.goTo(v.productPath(id), "")
		case !problem.NotFound.Is(err):
			return nil, err
		case offer.IsWebAddress(typed):
			shown.Title, results.UnknownLink = "That link", true
			return shown, nil
		}
	}
	query, err := queryOf(v, market)
	if err == nil {
		results.Page, err = s.searches.Search(v.ctx, query)
	}
	if isShown(err) {
		v.complain(err)
		err = nil
	}
	results.Filtered = query.Brand+query.Category+query.Retailer+query.MinPrice+query.MaxPrice != "" || query.Availability != nil
	results.Brands, results.Categories = commonest(results.Data, func(r search.Result) string { return r.Brand }), commonest(results.Data, topCategory)
	results.Shops = commonest(results.Data, func(r search.Result) string { return r.Offer.Retailer })
	return shown, err
}

var linkWithoutScheme = regexp.MustCompile(`^[\w-]+(\.[\w-]+)*\.[A-Za-z]{2,}/\S+$`)

// refOf reads a barcode or a shop's link.
func refOf(typed string) (ref compare.Ref, exact bool) {
	if linkWithoutScheme.MatchString(typed) {
		typed = "https://" + typed
	}
	if offer.IsWebAddress(typed) && len(typed) <= offer.MaxURLLength {
		return compare.Ref{Page: offer.PageOf(typed), URL: typed}, true
	}
	ref.GTIN, exact = gtin.Parse(typed)
	return ref, exact
}

func (s *Site) productAt(v *visit, ref compare.Ref, market compare.Market) (int64, error) {
	var answer struct{ Product compare.Product }
	encoded, err := s.comparisons.Compare(v.ctx, ref, market)
	if err == nil {
		err = json.Unmarshal(encoded, &answer)
	}
	return answer.Product.ID, err
}

func queryOf(v *visit, market compare.Market) (search.Query, error) {
	q := search.Query{
		Name: v.Field("q"), Brand: v.Field("brand"), Category: v.Field("category"), Retailer: v.Field("retailer"),
		MinPrice: v.price("min_price", market.Currency), MaxPrice: v.price("max_price", market.Currency),
		Market: market, Sort: search.ByRelevance, Cursor: v.Field("cursor"), Limit: resultsShown,
	}
	if order := search.Order(v.Field("sort")); order == search.ByPrice || order == search.ByDrop {
		q.Sort = order
	}
	if v.Field("in_stock") != "" {
		q.Availability = []offer.Availability{offer.InStock}
	}
	if max(len(q.Name), len(q.Brand), len(q.Category), len(q.Retailer), len(q.MinPrice), len(q.MaxPrice)) > maxNameBytes {
		return q, problem.Invalid.Errorf("that is too long to search for; a few words of the name are enough")
	}
	return q, nil
}

func topCategory(r search.Result) string { return append(levels(r.Category), "")[0] }

// commonest returns the values that most results have, in alphabetical order.
func commonest(results []search.Result, value func(search.Result) string) []string {
	counts := map[string]int{}
	for _, result := range results {
		counts[value(result)]++
	}
	delete(counts, "")
	values := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	return slices.Sorted(slices.Values(values[:min(len(values), choicesShown)]))
}
