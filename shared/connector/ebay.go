package connector

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"lowtide/shared/gtin"
	"lowtide/shared/money"
	"lowtide/shared/offer"
	"lowtide/shared/retailer"
	"lowtide/shared/source"
)

const (
	ebayScope        = "https://api.ebay.com/oauth/api_scope"
	ebayItemNotFound = 11001
)

type ebay struct {
	*caller
	*source.Ebay
	shop retailer.Retailer
	site string
}

func newEbay(call *caller, shop retailer.Retailer) *ebay {
	e := &ebay{caller: call, Ebay: call.definition.Ebay, shop: shop}
	e.site = cmp.Or(e.Endpoint, "https://api.ebay.com")
	call.grant, call.sign = &grant{url: e.site + "/identity/v1/oauth2/token", scope: ebayScope}, bearer
	if e.Bulk {
		call.grant.scope += " " + ebayScope + "/buy.item.bulk"
	}
	return e
}

func (e *ebay) get(ctx context.Context, path string) (*answer, error) {
	location := "country=" + e.shop.Country
	if e.PostalCode != "" {
		location += ",zip=" + e.PostalCode
	}
	buyer := "contextualLocation=" + url.QueryEscape(location)
	if e.CampaignID != "" {
		buyer += ",affiliateCampaignId=" + url.QueryEscape(e.CampaignID)
	}
	return e.call(ctx, request{method: http.MethodGet, url: e.site + "/buy/browse/v1" + path, header: map[string]string{
		"X-EBAY-C-MARKETPLACE-ID": e.Marketplace, "X-EBAY-C-ENDUSERCTX": buyer,
	}})
}

// Batch implements source.Marketplace. A bulk read has no titles, so a new item is read alone.
func (e *ebay) Batch(queue []source.Wanted) int {
	count := 0
	for e.Bulk && count < min(len(queue), 20) && queue[count].ProductID != 0 {
		count++
	}
	return max(count, 1)
}

// LookUp implements source.Marketplace.
func (e *ebay) LookUp(ctx context.Context, ids []string) (source.Page, error) {
	path, list := "/item/"+url.PathEscape(ids[0]), "[@this]"
	if len(ids) > 1 {
		path, list = "/item/?item_ids="+url.QueryEscape(strings.Join(ids, ",")), "items"
	}
	answer, err := e.get(ctx, path)
	notFound := answer.json("errors.0.errorId").Int() == ebayItemNotFound || answer.json("warnings.0.errorId").Int() == ebayItemNotFound
	page := source.Page{AskedAt: answer.askedAt}
	// One item that eBay will not give must not hold up the rest.
	if errors.Is(err, errNoToken) || err != nil && !notFound && answer.status != http.StatusBadRequest {
		return page, err
	}
	items := answer.json(list).Array()
	for _, id := range ids {
		i := slices.IndexFunc(items, func(item gjson.Result) bool { return item.Get("itemId").Str == id })
		switch {
		case i < 0 && !notFound:
			page.Problems = append(page.Problems, id+": not returned"+e.explanation(answer))
		case i < 0 || items[i].Get("itemEndDate").Exists() && items[i].Get("itemEndDate").Time().Before(answer.askedAt):
			page.Gone = append(page.Gone, id)
			addDelisted(&page, e.shop, id)
		default:
			e.add(&page, items[i])
		}
	}
	return page, nil
}

func (e *ebay) add(page *source.Page, item gjson.Result) {
	id := item.Get("itemId").Str
	if item.Get("buyingOptions").Exists() && !item.Get(`buyingOptions.#(=="FIXED_PRICE")`).Exists() {
		page.Problems = append(page.Problems, id+": a bid in an auction is no price")
		return
	}
	availability := offer.OutOfStock
	if status := item.Get("estimatedAvailabilities.0.estimatedAvailabilityStatus").Str; status == "IN_STOCK" || status == "LIMITED_STOCK" {
		availability = offer.InStock
	}
	addPriced(page, e.shop, offer.Item{
		SKU: id, URL: cmp.Or(item.Get("itemAffiliateWebUrl").Str, item.Get("itemWebUrl").Str),
		Availability: availability, Condition: ebayCondition(item), Shipping: cheapestShipping(item),
		Details: offer.Details{
			Title: item.Get("title").Str, Brand: item.Get("brand").Str, MPN: item.Get("mpn").Str,
			ImageURL: item.Get("image.imageUrl").Str, GTIN: firstBarcode(item.Get("gtin")),
		},
	}, item.Get("price.value"), item.Get("price.currency"))
}

// ebayCondition prefers the ID, as the word is in the marketplace's language.
func ebayCondition(item gjson.Result) offer.Condition {
	switch id, word := item.Get("conditionId").Int(), item.Get("condition").Str; {
	case id == 1000 || id == 0 && word == "New":
		return offer.New
	case id >= 2000 && id <= 2500 || id == 0 && strings.Contains(strings.ToLower(word), "refurbished"):
		return offer.Refurbished
	case id == 0 && word == "" && !item.Get("title").Exists():
		return ""
	}
	return offer.Used
}

func cheapestShipping(item gjson.Result) (cheapest money.Maybe) {
	currency := item.Get("price.currency").Str
	for _, cost := range item.Get("shippingOptions.#.shippingCost").Array() {
		amount, err := money.Currency(currency).Parse(digits(cost.Get("value")))
		if err == nil && cost.Get("currency").Str == currency && (!cheapest.Known || amount < cheapest.Minor) {
			cheapest = money.Some(amount)
		}
	}
	return cheapest
}

// Search implements source.Marketplace.
func (e *ebay) Search(ctx context.Context, words string, number int) (source.Page, error) {
	const perPage = 50
	query := url.Values{"q": {words}, "limit": {strconv.Itoa(perPage)}, "offset": {strconv.Itoa((number - 1) * perPage)}}
	if _, isBarcode := gtin.Parse(words); isBarcode {
		query["gtin"], query["q"] = query["q"], nil
	}
	answer, err := e.get(ctx, "/item_summary/search?"+query.Encode())
	page := source.Page{AskedAt: answer.askedAt, Next: answer.json("next").Str}
	// With a warning, eBay has ignored part of the search, so what it found may be anything.
	if warning := answer.json("warnings.0.message"); warning.Exists() {
		page.Problems, page.Next = []string{e.redact(fmt.Sprintf("search %q: %s", words, warning.Str))}, ""
		return page, err
	}
	for _, id := range answer.json("itemSummaries.#.itemId").Array() {
		page.Found = append(page.Found, id.Str)
	}
	return page, err
}
