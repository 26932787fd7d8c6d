package demo

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"lowtide/shared/money"
	"lowtide/shared/offer"
	"lowtide/shared/source"
)

const (
	dollars  = money.Currency("USD")
	pageSize = 100
)

type object = map[string]any

// shop is a simulated retailer. Each has its own titles, and if it has an API, its own payload and
// the definition that reads it.
type shop struct {
	name     string
	source   offer.Source
	shipping money.Maybe
	// share is the part of the catalogue that it sells, and level how dear it is.
	share, level float64
	condition    offer.Condition
	title        func(product) string
	item         func(offer.Item) object
	page         func(items []object, next string) any
	partner      source.Partner
}

var shops = []shop{{
	name: "harbour", source: offer.API, shipping: money.Some(0), share: 0.85, level: 1.04,
	title: func(p product) string {
		return fmt.Sprintf("%s %s %s %s %s", p.brand, p.model, p.line, p.variant, p.kind)
	},
	item: func(i offer.Item) object {
		return object{
			"id": i.SKU, "name": i.Title, "price": json.Number(dollars.Format(i.Price.Minor)), "shipping": 0, "url": i.URL,
			"stock": i.Availability, "ean": i.GTIN, "brand": i.Brand, "category": i.Category, "image": i.ImageURL,
		}
	},
	page: func(items []object, _ string) any { return items },
	partner: source.Partner{
		Paging: source.Paging{Type: "offset", Parameter: "from"},
		Fields: fields("sku=id title=name price=price shipping=shipping url=url availability=stock gtin=ean brand=brand category=category image_url=image"),
	},
}, {
	name: "pier", source: offer.API, shipping: money.Some(495), share: 0.85, level: 0.97,
	title: func(p product) string {
		return fmt.Sprintf("%s %s %s, %s (%s)", p.brand, p.line, p.kind, p.variant, p.model)
	},
	item: func(i offer.Item) object {
		return object{
			"ref": i.SKU, "inStock": i.Availability == offer.InStock,
			"details": object{"title": i.Title, "page": i.URL, "barcode": i.GTIN, "maker": i.Brand, "department": i.Category, "photo": i.ImageURL},
			"pricing": object{"amount": dollars.Format(i.Price.Minor), "currency": dollars, "delivery": dollars.Format(i.Shipping.Minor)},
		}
	},
	page: func(items []object, next string) any { return object{"data": items, "meta": object{"next": next}} },
	partner: source.Partner{
		Items: "data", Paging: source.Paging{Type: "cursor", Parameter: "from", Next: "meta.next"},
		Fields: fields(`sku=ref title=details.title url=details.page gtin=details.barcode brand=details.maker category=details.department
			image_url=details.photo price=pricing.amount currency=pricing.currency shipping=pricing.delivery availability=inStock`),
	},
}, {
	name: "lighthouse", source: offer.API, shipping: money.Some(299), share: 0.8, level: 1,
	title: func(p product) string {
		return fmt.Sprintf("%s %s %s, %s, %s", p.brand, p.line, p.kind, p.variant, strings.ReplaceAll(p.model, "-", ""))
	},
	item: func(i offer.Item) object {
		return object{
			"sku": i.SKU, "productName": i.Title, "cost": i.Price.Minor, "postage": i.Shipping.Minor, "link": i.URL,
			"isAvailable": i.Availability == offer.InStock, "upc": i.GTIN, "manufacturer": i.Brand, "aisle": i.Category, "picture": i.ImageURL,
		}
	},
	page: func(items []object, _ string) any { return object{"products": items} },
	partner: source.Partner{
		Items: "products", MinorUnits: true, Paging: source.Paging{Type: "offset", Parameter: "from"},
		Fields: fields("sku=sku title=productName price=cost shipping=postage url=link availability=isAvailable gtin=upc brand=manufacturer category=aisle image_url=picture"),
	},
}, {
	name: "quay", source: offer.Feed, shipping: money.Some(0), share: 0.7, level: 1.02,
	title: func(p product) string {
		return fmt.Sprintf("%s %s %s %s %s", p.brand, p.line, p.kind, p.model, p.variant)
	},
}, {
	name: "driftwood", source: offer.Scrape, share: 0.35, level: 0.86, condition: offer.Refurbished,
	title: func(p product) string { return fmt.Sprintf("%s %s %s, %s", p.brand, p.line, p.kind, p.variant) },
}}

// The shops that send feeds and that are scraped.
const quay, driftwood = 3, 4

func fields(pairs string) map[string]string {
	paths := map[string]string{}
	for pair := range strings.FieldsSeq(pairs) {
		field, path, _ := strings.Cut(pair, "=")
		paths[field] = path
	}
	return paths
}

func (s *shop) id() string { return "demo-" + s.name }

func waresOf(shop int) []ware {
	var wares []ware
	for _, p := range catalogue() {
		if w := (ware{p, shop}); w.isSold() {
			wares = append(wares, w)
		}
	}
	return wares
}

// offer has its picture on the Lowtide at an address.
func (w ware) offer(price money.Minor, at time.Time, site string) offer.Item {
	s := &shops[w.shop]
	sku := fmt.Sprintf("%s%d", s.name[:1], 1000+w.number)
	item := offer.Item{
		SKU: sku, URL: "https://" + s.name + ".example/p/" + sku,
		Details:  offer.Details{Title: s.title(w.product), Brand: w.brand, Category: w.category, GTIN: w.shownBarcode(), ImageURL: site + w.picturePath()},
		Currency: dollars, Price: money.Some(price), Shipping: s.shipping, Availability: offer.OutOfStock, Condition: s.condition,
	}
	if w.isVague() {
		item.Title = fmt.Sprintf("%s %s %s %s %s", w.brand, w.line, w.kind, w.variant, []string{"Gift Edition", "Mk II", "2nd Gen"}[w.number%3])
	} else if s.source != offer.API {
		item.Description, item.MPN, item.Attributes = w.blurb, w.model, map[string]string{w.varies: w.variant}
	}
	if w.inStock(at) {
		item.Availability = offer.InStock
	}
	return item
}

// storefronts serves the shops' APIs, each under its name.
func storefronts(site string) http.Handler {
	mux := http.NewServeMux()
	for number, s := range shops[:quay] {
		wares := waresOf(number)
		mux.HandleFunc("GET /"+s.name, func(w http.ResponseWriter, r *http.Request) {
			from, _ := strconv.Atoi(r.FormValue("from"))
			from = min(max(from, 0), len(wares))
			items, now, next := []object{}, time.Now(), ""
			for _, ware := range wares[from:min(from+pageSize, len(wares))] {
				items = append(items, s.item(ware.offer(ware.price(now), now, site)))
			}
			if from+pageSize < len(wares) {
				next = strconv.Itoa(from + pageSize)
			}
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(s.page(items, next))
		})
	}
	return mux
}
