// Package retailer describes a shop: its country and the currencies it may price in.
package retailer

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"lowtide/shared/money"
)

// Retailer is a shop whose prices Lowtide takes.
type Retailer struct {
	ID      string `json:"id"`
	Country string `json:"country"`
	// Currencies starts with the one that a price without a currency is taken to be in.
	Currencies []money.Currency `json:"currencies"`
	Site       string           `json:"site,omitempty"`
}

var namePattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,62}$`)

// IsName reports whether text can name a retailer or something of one's. Names are part of S3 keys,
// paths and the names of secrets, so they keep to what is safe in all.
func IsName(text string) bool { return namePattern.MatchString(text) }

// New checks a retailer's settings. With no currencies given, it prices in its country's.
func New(id, country string, currencies []string, site string) (Retailer, error) {
	shop := Retailer{ID: id, Country: strings.ToUpper(strings.TrimSpace(country)), Site: strings.TrimRight(site, "/")}
	if !IsName(id) {
		return Retailer{}, fmt.Errorf("retailer ID %q must be 1 to 63 letters, digits, dots, hyphens or underscores, starting with a letter or digit", id)
	}
	national, known := money.CurrencyOf(shop.Country)
	if !known {
		return Retailer{}, fmt.Errorf("country %q is not a two-letter ISO 3166 code such as US or GB", country)
	}
	for _, code := range currencies {
		currency, err := money.ParseCurrency(code)
		if err != nil {
			return Retailer{}, err
		}
		if !shop.Accepts(currency) {
			shop.Currencies = append(shop.Currencies, currency)
		}
	}
	if len(shop.Currencies) == 0 {
		shop.Currencies = []money.Currency{national}
	}
	if site != "" && !isWebAddress(site) {
		return Retailer{}, fmt.Errorf("site %q must be an http or https address", site)
	}
	return shop, nil
}

// Currency is the retailer's usual currency.
func (r Retailer) Currency() money.Currency { return r.Currencies[0] }

// Accepts reports whether the retailer may price in a currency.
func (r Retailer) Accepts(currency money.Currency) bool {
	return slices.Contains(r.Currencies, currency)
}

func isWebAddress(text string) bool {
	address, err := url.Parse(text)
	return err == nil && address.Host != "" && (address.Scheme == "http" || address.Scheme == "https")
}
