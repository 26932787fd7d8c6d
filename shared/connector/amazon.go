package connector

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"lowtide/shared/money"
	"lowtide/shared/offer"
	"lowtide/shared/retailer"
	"lowtide/shared/source"
)

var amazonTokenURLs = map[string]string{
	"2.1": "https://creatorsapi.auth.us-east-1.amazoncognito.com/oauth2/token",
	"2.2": "https://creatorsapi.auth.eu-south-2.amazoncognito.com/oauth2/token",
	"2.3": "https://creatorsapi.auth.us-west-2.amazoncognito.com/oauth2/token",
	"3.1": "https://api.amazon.com/auth/o2/token",
	"3.2": "https://api.amazon.co.uk/auth/o2/token",
	"3.3": "https://api.amazon.co.jp/auth/o2/token",
}

var amazonResources = strings.Fields(`itemInfo.title itemInfo.externalIds itemInfo.byLineInfo images.primary.large
	offersV2.listings.price offersV2.listings.availability offersV2.listings.condition`)

// A type that is not here counts as out of stock, so that it cannot be best.
var amazonStock = map[string]offer.Availability{
	"IN_STOCK": offer.InStock, "IN_STOCK_SCARCE": offer.InStock, "PREORDER": offer.Preorder,
	"LEADTIME": offer.Backorder, "AVAILABLE_DATE": offer.Backorder,
}

// usedSuffix makes the SKU of an ASIN's used offer. Amazon's terms want its lowest new and used prices shown.
const usedSuffix = ":used"

type amazon struct {
	*caller
	*source.Amazon
	shop retailer.Retailer
}

func newAmazon(call *caller, shop retailer.Retailer) *amazon {
	a := &amazon{caller: call, Amazon: call.definition.Amazon, shop: shop}
	tokenURL := amazonTokenURLs[a.CredentialVersion]
	if parsed, err := url.Parse(tokenURL); err == nil && a.Endpoint != "" {
		tokenURL = a.Endpoint + parsed.Path
	}
	call.grant, call.sign = &grant{url: tokenURL, scope: "creatorsapi::default", inBody: true, asJSON: true}, bearer
	if strings.HasPrefix(a.CredentialVersion, "2.") {
		call.grant = &grant{url: tokenURL, scope: "creatorsapi/default", inBody: true}
		call.sign = func(r *http.Request, token string) { bearer(r, token+", Version "+a.CredentialVersion) }
	}
	return a
}

func (a *amazon) post(ctx context.Context, operation string, fields map[string]any) (*answer, error) {
	fields["partnerTag"] = a.PartnerTag
	r := jsonRequest(cmp.Or(a.Endpoint, "https://creatorsapi.amazon")+"/catalog/v1/"+operation, fields)
	r.header["x-marketplace"] = a.Marketplace
	answer, err := a.call(ctx, r)
	switch reason := answer.json("reason").Str; reason {
	case "AssociateNotEligible", "InvalidPartnerTag", "InvalidAssociate":
		return answer, source.Stopf("%s: %v", reason, err)
	}
	if answer.status == http.StatusNotFound && answer.json("type").Exists() {
		return answer, nil
	}
	return answer, err
}

// Batch implements source.Marketplace.
func (a *amazon) Batch(queue []source.Wanted) int { return min(len(queue), 10) }

// LookUp implements source.Marketplace. An error in the answer names no ASIN, so items are found by theirs.
func (a *amazon) LookUp(ctx context.Context, asins []string) (source.Page, error) {
	answer, err := a.post(ctx, "getItems", map[string]any{"itemIds": asins, "resources": amazonResources, "condition": "Any"})
	if answer.status == http.StatusBadRequest && answer.json("reason").Str == "FieldValidationFailed" {
		return a.lookUpHalves(ctx, asins, source.Page{AskedAt: answer.askedAt}, err)
	}
	if err != nil {
		return source.Page{}, err
	}
	page := source.Page{AskedAt: answer.askedAt}
	items := map[string]gjson.Result{}
	for _, item := range answer.json("itemsResult.items").Array() {
		items[item.Get("asin").Str] = item
	}
	// Only if every error is about its item does an item's absence mean that it is gone.
	gone := !answer.json(`errors.#(code!="ItemNotAccessible")#|#(code!="InvalidParameterValue")`).Exists()
	for _, asin := range asins {
		item, found := items[asin]
		if !found {
			page.Problems = append(page.Problems, a.redact(asin+": not returned "+answer.json("errors.#.code").Raw))
		}
		if !found && gone {
			page.Gone = append(page.Gone, asin)
		}
		if found || gone {
			a.addLowest(&page, item, asin, offer.New)
			a.addLowest(&page, item, asin+usedSuffix, offer.Used)
		}
	}
	return page, nil
}

// lookUpHalves finds the ASIN for which a whole batch was refused, and gets the others.
func (a *amazon) lookUpHalves(ctx context.Context, asins []string, page source.Page, refusal error) (source.Page, error) {
	if len(asins) == 1 {
		page.Gone, page.Problems = asins, []string{asins[0] + ": " + refusal.Error()}
		return page, nil
	}
	for half := range slices.Chunk(asins, (len(asins)+1)/2) {
		part, err := a.LookUp(ctx, half)
		if err != nil {
			return page, err
		}
		page.Items, page.Gone, page.Problems = append(page.Items, part.Items...), append(page.Gone, part.Gone...), append(page.Problems, part.Problems...)
	}
	return page, nil
}

// addLowest takes an item's cheapest listing in a condition, preferring those in stock. Amazon gives no shipping cost.
func (a *amazon) addLowest(page *source.Page, item gjson.Result, sku string, condition offer.Condition) {
	var lowest gjson.Result
	var lowestRank money.Minor
	for _, listing := range item.Get("offersV2.listings").Array() {
		rank, err := money.Currency(listing.Get("price.money.currency").Str).Parse(digits(listing.Get("price.money.amount")))
		if amazonStock[listing.Get("availability.type").Str] != offer.InStock {
			rank += money.Max
		}
		if isNew := cmp.Or(listing.Get("condition.value").Str, "New") == "New"; err == nil && isNew == (condition == offer.New) && (!lowest.Exists() || rank < lowestRank) {
			lowest, lowestRank = listing, rank
		}
	}
	if !lowest.Exists() {
		addDelisted(page, a.shop, sku)
		return
	}
	ids := item.Get("itemInfo.externalIds")
	addPriced(page, a.shop, offer.Item{
		SKU: sku, URL: item.Get("detailPageURL").Str, Condition: condition,
		Availability: cmp.Or(amazonStock[lowest.Get("availability.type").Str], offer.OutOfStock),
		Details: offer.Details{
			Title: item.Get("itemInfo.title.displayValue").Str, Brand: item.Get("itemInfo.byLineInfo.brand.displayValue").Str,
			ImageURL: item.Get("images.primary.large.url").Str,
			GTIN:     firstBarcode(ids.Get("eans.displayValues.0"), ids.Get("upcs.displayValues.0"), ids.Get("isbns.displayValues.0")),
		},
	}, lowest.Get("price.money.amount"), lowest.Get("price.money.currency"))
}

// Search implements source.Marketplace.
func (a *amazon) Search(ctx context.Context, words string, number int) (source.Page, error) {
	const perPage = 10
	answer, err := a.post(ctx, "searchItems", map[string]any{"keywords": words, "itemPage": number, "itemCount": perPage})
	page := source.Page{AskedAt: answer.askedAt}
	for _, asin := range answer.json("searchResult.items.#.asin").Array() {
		page.Found = append(page.Found, asin.Str)
	}
	if answer.json("searchResult.totalResultCount").Int() > int64(number*perPage) {
		page.Next = "more"
	}
	return page, err
}
