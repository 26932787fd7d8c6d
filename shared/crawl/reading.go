package crawl

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"lowtide/shared/offer"
	"lowtide/shared/page"
	"lowtide/shared/plaintext"
	"lowtide/shared/polite"
)

// Reading is what a page says.
type Reading struct {
	// Items are a product's variants, or a category's tiles. Those may lack a price.
	Items []offer.Item `json:",omitempty"`
	// Faults say why each of a product's other variants cannot be accepted.
	Faults []string `json:",omitempty"`
	// Next is a category's next page; Pages and Sitemaps are what a sitemap lists.
	Next            string   `json:",omitempty"`
	Pages, Sitemaps []string `json:",omitempty"`
}

func (r *Reading) isEmpty() bool { return len(r.Items)+len(r.Pages)+len(r.Sitemaps) == 0 }

func (r *Reading) complaint(kind Kind) string {
	switch {
	case len(r.Faults) > 0:
		return r.Faults[0]
	case kind == Sitemap:
		return "it is no sitemap, or lists nothing"
	case kind == Category:
		return "no products were found on the page"
	}
	return "no offer was found on the page"
}

// interpret reads an answer, in Chromium if need be, and returns the answer that it read in the end.
func (w *worker) interpret(ctx context.Context, p *Page, plain *polite.Answer) (_ Reading, _ *polite.Answer, rendered bool, _ error) {
	if p.Kind == Sitemap {
		reading, err := readSitemap(plain)
		return reading, plain, false, err
	}
	reading, isShell, err := w.readHTML(p.Kind, plain)
	if err != nil || !w.needsBrowser(p, &reading, plain, isShell) {
		return reading, plain, false, err
	}
	if w.renderer == nil {
		return reading, nil, false, errNeedsBrowser
	}
	answer, err := w.render(ctx, p.Kind, plain)
	if err == nil {
		reading, _, err = w.readHTML(p.Kind, answer)
	}
	return reading, answer, true, err
}

// needsBrowser does not blame scripts for a page that used to do without them: there, the layout has changed.
func (w *worker) needsBrowser(p *Page, reading *Reading, plain *polite.Answer, isShell bool) bool {
	switch {
	case w.Browser != Auto:
		return w.Browser == Always
	case !reading.isEmpty() && (!w.CategoryOnly || p.Kind == Product || slices.ContainsFunc(reading.Items, hasPrice)):
		return false
	case isShell || p.Memory.Rendered:
		return true
	}
	didWithout := !p.Memory.ReadAt.IsZero()
	isExpected := p.Kind == Category && p.Depth == 0 || p.Kind == Product && (!p.Unsure || len(reading.Faults) > 0)
	return isExpected && !didWithout && bytes.Contains(bytes.ToLower(plain.Body), []byte("<script"))
}

func hasPrice(item offer.Item) bool { return item.Price.Known }

func parse(answer *polite.Answer) (*page.Page, error) {
	return page.Parse(answer.Body, answer.Header.Get("Content-Type"), answer.URL.String())
}

func (w *worker) readHTML(kind Kind, answer *polite.Answer) (reading Reading, isShell bool, err error) {
	parsed, err := parse(answer)
	if err != nil {
		return reading, false, polite.Refuse(err.Error())
	}
	if parsed.Blocked() {
		return reading, false, errChallenge
	}
	options := page.Options{Country: w.shop.Country, Currencies: w.shop.Currencies, Selectors: w.Selectors}
	if kind == Category {
		category := parsed.Category(options)
		reading.Next = category.Next
		for _, tile := range category.Items {
			if item, _ := w.item(tile); item.URL != "" {
				reading.Items = append(reading.Items, item)
			}
		}
		return reading, reading.isEmpty() && parsed.NeedsScripts(), nil
	}
	for _, found := range parsed.Offers(options) {
		if address, valid := parseLink(found.URL); !valid || w.checkSite(address) != nil {
			found.URL = answer.URL.String()
		}
		if item, fault := w.item(found); fault != "" {
			reading.Faults = append(reading.Faults, fault)
		} else {
			reading.Items = append(reading.Items, withStock(item))
		}
	}
	return reading, reading.isEmpty() && parsed.NeedsScripts(), nil
}

// withStock takes silence for stock. Many pages speak only when a thing is sold out, which would otherwise stay so.
func withStock(item offer.Item) offer.Item {
	item.Availability = cmp.Or(item.Availability, offer.InStock)
	return item
}

// item also says why an offer cannot be accepted, if it cannot.
func (w *worker) item(found page.Offer) (offer.Item, string) {
	found.Currency, found.SKU = cmp.Or(found.Currency, w.shop.Currency()), plaintext.Storable(found.SKU)
	item, err := found.Item()
	if err != nil {
		return offer.Item{URL: found.URL, Currency: found.Currency}, err.Error()
	}
	item.Tidy()
	if fault := item.Check(w.shop); fault != nil {
		return item, fmt.Sprintf("%.100q: %s", item.Title, fault.Message)
	}
	return item, ""
}
