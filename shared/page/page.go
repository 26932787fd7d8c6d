// Package page reads offers from shops' HTML. It fetches nothing and stores nothing.
package page

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/url"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html/charset"

	"lowtide/shared/money"
	"lowtide/shared/offer"
)

// MaxBytes bounds a page's HTML.
const MaxBytes = 16 << 20

// The ways in which a page is refused.
var (
	ErrTooLarge   = fmt.Errorf("the page is larger than %d MiB", MaxBytes>>20)
	ErrTooComplex = errors.New("the page is too complex to read")
)

// Page is a parsed page, for use by one goroutine.
type Page struct {
	address  *url.URL
	document *goquery.Document
}

// Options are what is known of the shop. All are optional.
type Options struct {
	// Country and Currencies decide what "$" or "kr" stands for, and what a bare number is in.
	Country    string
	Currencies []money.Currency
	Selectors  Selectors
}

// Category is one page of a list of products.
type Category struct {
	Items []Offer
	// Next is the address of the following page, or empty.
	Next string
}

// Parse reads the HTML that an address answered with. The Content-Type may be empty.
func Parse(body []byte, contentType, address string) (*Page, error) {
	if len(body) > MaxBytes {
		return nil, ErrTooLarge
	}
	location, err := url.Parse(address)
	if err != nil || !offer.IsWebAddress(address) {
		return nil, fmt.Errorf("%q is not an http or https address", address)
	}
	encoding, _, _ := charset.DetermineEncoding(body, contentType)
	document, err := goquery.NewDocumentFromReader(encoding.NewDecoder().Reader(bytes.NewReader(body)))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrTooComplex, err)
	}
	return &Page{address: location, document: document}, nil
}

func (p *Page) absolute(link string) string {
	target, err := p.address.Parse(link)
	if link == "" || err != nil || !offer.IsWebAddress(target.String()) {
		return ""
	}
	return target.String()
}

// Offers returns what a product page sells, the main offer first.
func (p *Page) Offers(Options) []Offer {
	var offers []Offer
	for _, script := range p.document.Find(`script[type="application/ld+json"]`).EachIter() {
		for _, product := range productsIn(readJSONLD(script.Text())) {
			for _, found := range product.variants {
				found.URL = cmp.Or(p.absolute(found.URL), p.address.String())
				offers = append(offers, found)
			}
		}
	}
	return offers
}

// Category returns the products that a page lists.
func (p *Page) Category(options Options) Category {
	return Category{Items: p.Offers(options), Next: p.absolute(p.document.Find("[rel=next]").AttrOr("href", ""))}
}

// Blocked reports whether the page is a CAPTCHA or a refusal to serve a robot.
func (p *Page) Blocked() bool {
	return len(p.document.Text()) < 2000 && p.document.Find(".g-recaptcha, .h-captcha, #challenge-form").Length() > 0
}

// NeedsScripts reports whether the page is a shell that only JavaScript fills.
func (p *Page) NeedsScripts() bool {
	return p.document.Find("script").Length() > 0 && p.document.Find("h1").Length() == 0
}
