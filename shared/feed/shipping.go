package feed

import (
	"regexp"
	"strings"

	"lowtide/shared/feed/decode"
	"lowtide/shared/money"
	"lowtide/shared/pricetext"
)

// pickup matches the services with which the shopper fetches the parcel from the shop.
var pickup = regexp.MustCompile(`(?i)pick.?up|collect|abhol|retrait|osobn|самовывоз`)

var (
	shortRate = []field{rateCountry, ratePrice}
	usualRate = []field{rateCountry, rateRegion, rateService, ratePrice}
)

// addShipping takes a plain cost, or rates packed as in "US::Ground:5.99 USD,CA::Ground:9 USD".
// An empty cell ends a rate that came in parts.
func (e *entry) addShipping(v value) {
	e.rateOpen = false
	if v.text == "" {
		return
	}
	if !strings.Contains(strings.TrimSuffix(v.text, ":-"), ":") {
		e.rates = append(e.rates, rate{price: v})
		return
	}
	for rest := v.text; rest != "" && len(e.rates) < decode.MaxColumns; {
		var packed string
		packed, rest = cutRate(rest)
		order := v.column.parts
		if order == nil {
			order = unnamedOrder(strings.Count(packed, ":") + 1)
		}
		for _, part := range order {
			v.text, packed, _ = strings.Cut(packed, ":")
			if v.text = strings.Trim(v.text, ` "`); v.text != "" {
				e.addRatePart(part, v)
			}
		}
		e.rateOpen = false
	}
}

func unnamedOrder(parts int) []field {
	switch parts {
	case 2:
		return shortRate
	case 3:
		return []field{rateCountry, rateService, ratePrice}
	}
	return usualRate
}

// cutRate splits at the separator before the next rate's country, and so not at a decimal comma.
func cutRate(text string) (first, rest string) {
	for at := range len(text) {
		if text[at] == ',' || text[at] == ';' || text[at] == '|' {
			next := strings.TrimLeft(text[at+1:], ` "`)
			if strings.HasPrefix(next, ":") || len(next) > 2 && next[2] == ':' && next[0] >= 'A' {
				return text[:at], next
			}
		}
	}
	return text, ""
}

// readShipping takes the cheapest rate that holds for the retailer's whole country. Failing that,
// it takes the dearest of the regional ones, which no shopper there pays more than.
func (r *rowReader) readShipping() money.Maybe {
	const regional, anywhere, national = 0, 1, 2
	var best [3]money.Maybe
	for _, rate := range r.entry.rates {
		if isPlaceholder(rate.price.text) || !r.isHome(rate.country) || r.isPickup(rate.service) {
			continue
		}
		cost, ok := r.readRate(rate.price)
		reach := national
		if rate.region != "" {
			reach = regional
		} else if rate.country == "" {
			reach = anywhere
		}
		if held := best[reach]; ok && (!held.Known || (cost < held.Minor) != (reach == regional)) {
			best[reach] = money.Some(cost)
		}
	}
	for _, reach := range [...]int{national, anywhere} {
		if best[reach].Known {
			return best[reach]
		}
	}
	return best[regional]
}

func (r *rowReader) isHome(country string) bool {
	home := r.opts.Retailer.Country
	return country == "" || strings.EqualFold(country, home) || home == "GB" && strings.EqualFold(country, "UK")
}

// isPickup remembers its last answer, as a file mostly names one service over and over.
func (r *rowReader) isPickup(service string) bool {
	if service != r.lastService {
		r.lastService, r.lastIsPickup = service, pickup.MatchString(service)
	}
	return r.lastIsPickup
}

func (r *rowReader) readRate(v value) (money.Minor, bool) {
	currency := r.row.Item.Currency
	cost, err := readMoney(v, []money.Currency{currency})
	switch {
	case err != nil && pricetext.IsFree(v.text):
		return 0, true
	case err != nil:
		r.warn("invalid_shipping", "the shipping cost %.60q %v, so it counts as unknown; write one amount, or 0 if it is free", v.text, err)
	case cost.Amount == 0:
		return 0, true
	case cost.Currency != currency:
		r.warn("invalid_shipping", "the shipping cost %.60q is not in %s as the price is, so it counts as unknown", v.text, currency)
	case cost.Amount < 0:
		r.warn("invalid_shipping", "the shipping cost %.60q is negative, so it counts as unknown; write 0 if it is free", v.text)
	default:
		return cost.Amount, true
	}
	return 0, false
}
