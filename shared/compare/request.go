package compare

import (
	"strconv"
	"strings"

	"lowtide/shared/money"
	"lowtide/shared/problem"
)

// ParseID treats IDs as opaque: text that cannot be one names a product that does not exist.
func ParseID(text string) (Ref, error) {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil || id <= 0 {
		return Ref{}, problem.NotFound.Errorf("there is no product %.40q", text)
	}
	return Ref{ID: id}, nil
}

// For returns the market of a shopper who may have named another country or currency than this one's.
func (m Market) For(country, currency string) (_ Market, err error) {
	m.Assumed = country == "" && currency == ""
	if country = strings.ToUpper(country); country != "" && country != m.Country {
		national, known := money.CurrencyOf(country)
		if !known {
			return m, problem.Invalid.Errorf("country: %.40q is not a two-letter country code such as US", country)
		}
		m.Country, m.Currency = country, national
	}
	if currency != "" {
		if m.Currency, err = money.ParseCurrency(currency); err != nil {
			return m, problem.Invalid.Errorf("currency: %.100v", err)
		}
	}
	return m, nil
}
