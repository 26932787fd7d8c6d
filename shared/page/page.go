// Package page reads offers from shops' HTML. It fetches nothing and stores nothing.
//
// No one part of a page can be trusted: markup may hold the price before a discount, and the visible
// page holds many amounts that are not the price. So each fact has candidates from every part, and
// the one on which they agree best is taken. docs/pages.md describes the evidence.
package page

import (
	"bytes"
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html/charset"

	"lowtide/shared/money"
	"lowtide/shared/offer"
	"lowtide/shared/plaintext"
)

// Page is a parsed page.
type Page struct {
	*outline
	data embedded
	// address is where the page came from, and linkBase what its links are relative to.
	address, linkBase *url.URL
	document          *goquery.Document
}

// Options are what is known of the shop. All are optional.
type Options struct {
	// Country and Currencies decide what "$" or "kr" stands for, and what a bare number is in.
	Country    string
	Currencies []money.Currency
	Selectors  Selectors
}

// Parse reads the HTML that an address answered with. The Content-Type may be empty.
func Parse(body []byte, contentType, address string) (*Page, error) {
	if len(body) > MaxBytes {
		return nil, ErrTooLarge
	}
	location, err := url.Parse(address)
	if err != nil || !offer.IsWebAddress(address) || len(address) > offer.MaxURLLength {
		return nil, fmt.Errorf("%.200q is not an http or https address", address)
	}
	tags, err := countTags(body)
	if err != nil {
		return nil, err
	}
	encoding, _, _ := charset.DetermineEncoding(body, contentType)
	text := encoding.NewDecoder().Reader(bytes.NewReader(body))
	document, err := goquery.NewDocumentFromReader(hurried{text, time.Now().Add(maxParseTime)})
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrTooComplex, err)
	}
	p := &Page{outline: outlineOf(document.Get(0), tags), address: location, linkBase: location, document: document}
	if base := p.absolute(p.base); base != "" {
		p.linkBase, _ = url.Parse(base)
	}
	p.data = p.embedded()
	return p, nil
}

// absolute resolves a link, and returns nothing unless it leads to a web page.
func (p *Page) absolute(link string) string {
	link = strings.TrimSpace(link)
	if link == "" || len(link) > offer.MaxURLLength {
		return ""
	}
	target, err := p.linkBase.Parse(link)
	if err != nil {
		return ""
	}
	if link = target.String(); !offer.IsWebAddress(link) {
		return ""
	}
	return link
}

func (p *Page) isOnSite(link string) bool {
	target, err := url.Parse(p.absolute(link))
	return err == nil && strings.EqualFold(strings.TrimPrefix(target.Host, "www."), strings.TrimPrefix(p.address.Host, "www."))
}

// meta returns the first of the named meta tags that the page has.
func (p *Page) meta(names ...string) (content string) {
	for _, name := range names {
		content = cmp.Or(content, p.metas[name])
	}
	return plaintext.Clip(content, maxValueLength)
}
