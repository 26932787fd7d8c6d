// Package connector speaks to the APIs that sources name.
package connector

import (
	"errors"
	"net/http"
	"net/url"
	"sync"

	"lowtide/shared/pace"
	"lowtide/shared/retailer"
	"lowtide/shared/source"
)

// Connectors makes readers that share connections, tokens and each key's rate.
type Connectors struct {
	Transport http.RoundTripper
	Turns     pace.Turns

	tokens sync.Map
}

// Open returns the reader for a complete definition.
func (c *Connectors) Open(d *source.Definition, credentials source.Credentials, shop retailer.Retailer) source.Reader {
	call := &caller{
		Connectors: c, definition: d, credentials: credentials,
		client: &http.Client{Transport: c.Transport, CheckRedirect: stayOnSite},
	}
	switch {
	case d.Amazon != nil:
		return source.Reader{Marketplace: newAmazon(call, shop)}
	case d.Ebay != nil:
		return source.Reader{Marketplace: newEbay(call, shop)}
	}
	return source.Reader{Lister: newPartner(call, shop)}
}

var errOtherSite = errors.New("the API leads to another site, which is not given the credentials")

func stayOnSite(next *http.Request, earlier []*http.Request) error {
	if len(earlier) > 5 {
		return errors.New("the API redirects more than 5 times")
	}
	if !sameSite(next.URL, earlier[0].URL) {
		return errOtherSite
	}
	return nil
}

func sameSite(a, b *url.URL) bool { return a.Scheme == b.Scheme && a.Host == b.Host }
