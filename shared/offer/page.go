package offer

import (
	"net/url"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Page identifies a shop's page however its address is decorated. Zero is no page.
type Page int64

// PageOf returns the page that an address leads to.
func PageOf(address string) Page {
	if address == "" {
		return 0
	}
	return pageAt(CanonicalURL(address))
}

func pageAt(canonical string) Page { return Page(xxhash.Sum64String(canonical) | 1) }

// CanonicalURL drops what does not change the page: the scheme, "www.", a default port, a closing
// slash, the fragment, tracking parameters and the order of the others. It is a key, not a link.
func CanonicalURL(address string) string {
	address = strings.TrimSpace(address)
	if !IsWebAddress(address) {
		address = "https://" + strings.TrimPrefix(address, "//")
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	host := strings.TrimPrefix(strings.ToLower(parsed.Host), "www.")
	host = strings.TrimSuffix(strings.TrimSuffix(host, ":443"), ":80")
	path, _, _ := strings.Cut(parsed.Path, ";jsessionid=")
	return host + strings.TrimRight(path, "/") + canonicalQuery(parsed.RawQuery) + routeIn(parsed.Fragment)
}

func canonicalQuery(raw string) string {
	if raw == "" {
		return ""
	}
	query, err := url.ParseQuery(raw)
	if err != nil {
		return "?" + raw
	}
	for name := range query {
		if isTracking(strings.ToLower(name)) {
			delete(query, name)
		}
	}
	if len(query) == 0 {
		return ""
	}
	return "?" + query.Encode()
}

// isTracking leaves out names such as "ref" and "id", which some shops use to choose the product.
func isTracking(name string) bool {
	switch name {
	case "gclid", "gclsrc", "gbraid", "wbraid", "gad_source", "gad_campaignid", "dclid", "srsltid", "fbclid",
		"msclkid", "ttclid", "twclid", "yclid", "igshid", "mc_cid", "mc_eid", "_ga", "_gl", "awc", "cjevent",
		"irclickid", "irgwc", "ranmid", "raneaid", "ransiteid", "affid", "aff_id", "affiliate_id", "ref_",
		"mkevt", "mkcid", "mkrid", "_trksid", "_trkparms", "_hsenc", "_hsmi", "mkt_tok", "sscid", "tduid", "epik",
		"jsessionid", "phpsessid":
		return true
	}
	return strings.HasPrefix(name, "utm_")
}

// routeIn keeps a fragment by which a single-page shop names a product or a variant.
func routeIn(fragment string) string {
	if strings.HasPrefix(fragment, "/") || strings.HasPrefix(fragment, "!") {
		return "#" + fragment
	}
	return ""
}
