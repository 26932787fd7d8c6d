package page

import (
	"cmp"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/text/language"

	"lowtide/shared/money"
	"lowtide/shared/plaintext"
	"lowtide/shared/pricetext"
)

// reading is a page together with what is known of its shop, and what follows from the two.
type reading struct {
	*Page
	country string
	// declared are the currencies that the page or the operator names, the likeliest first. Only
	// they apply to a bare number. expected adds those that the address and the language suggest.
	declared, expected []money.Currency
	// anchor is the element with the product's title, or 0, and naming what the product is called.
	anchor int
	naming []fingerprint
	// mentions are the amounts in the text, in order.
	mentions []mention
	shown    map[amount]bool
	cards    []card
	// resolved counts the things that references have led to.
	resolved int

	// These serve selectors, and are made when one is used.
	compiled map[string]cascadia.Selector
	numbers  map[*html.Node]int
}

func (p *Page) read(options Options) *reading {
	r := &reading{Page: p, country: strings.ToUpper(options.Country)}
	if stated := p.statedCurrency(); stated != "" {
		r.declared = append(r.declared, stated)
	}
	r.declared = append(r.declared, options.Currencies...)
	if own, known := money.CurrencyOf(r.country); known {
		r.declared = append(r.declared, own)
	}
	r.expected = append(slices.Clone(r.declared), p.localCurrencies()...)
	r.findMentions()
	return r
}

func (p *Page) statedCurrency() (stated money.Currency) {
	for _, root := range p.data.markup {
		root.walk(func(t *thing) bool {
			if stated == "" && t.first(keyPrice, keyLowPrice) != nil {
				stated = currencyCode(t.get(keyCurrency))
			}
			return stated == ""
		})
	}
	return cmp.Or(stated, currencyCode(p.meta("product:price:currency", "og:price:currency")))
}

func currencyCode(text string) money.Currency {
	if len(text) != 3 {
		return ""
	}
	if strings.EqualFold(text, "RUR") {
		return "RUB"
	}
	currency, _ := money.ParseCurrency(text)
	return currency
}

// localCurrencies are those of the country in the domain name and of the page's language.
func (p *Page) localCurrencies() (local []money.Currency) {
	host := p.address.Hostname()
	countries := []string{strings.ToUpper(host[strings.LastIndexByte(host, '.')+1:])}
	if tag, err := language.Parse(plaintext.Clip(cmp.Or(p.language, p.meta("og:locale")), 20)); err == nil {
		region, _ := tag.Region()
		countries = append(countries, region.String())
	}
	for _, country := range countries {
		// .co is sold as a short .com.
		if currency, known := money.CurrencyOf(country); known && (country != "CO" || strings.HasSuffix(host, ".com.co")) {
			local = append(local, currency)
		}
	}
	return local
}

// currencyOf settles what a symbol stands for. With no other hint "$" and "£" are their likeliest
// currencies, and "kr" or a bare number is in none.
func (r *reading) currencyOf(m pricetext.Mention) money.Currency {
	named := m.Currencies()
	if m.Symbol == "" && len(r.declared) > 0 {
		return r.declared[0]
	}
	for _, currency := range r.expected {
		if slices.Contains(named, currency) {
			return currency
		}
	}
	if len(named) == 1 || m.Symbol == "$" || m.Symbol == "£" {
		return named[0]
	}
	return ""
}

// bareCurrency is that of an amount with no symbol, if one is declared.
func (r *reading) bareCurrency() money.Currency { return r.currencyOf(pricetext.Mention{}) }

// usualCurrency decides how many decimal places a bare number has.
func (r *reading) usualCurrency() money.Currency {
	return cmp.Or(r.bareCurrency(), "USD")
}

// amount is a plain decimal without trailing zeros, so that equal amounts are equal strings.
type amount = string

var (
	programNumber = regexp.MustCompile(`^\d{1,15}(\.\d{1,20})?$`)
	maybeGrouped  = regexp.MustCompile(`^[1-9]\d{0,2}\.\d{3}$`)
)

// amountIn reads a value that should have been written for programs, and often was for people.
func (r *reading) amountIn(text string, currency money.Currency) amount {
	if !programNumber.MatchString(text) {
		mention, found := pricetext.Find(plaintext.Clip(text, 200))
		if !found || strings.HasPrefix(text, "-") {
			return ""
		}
		return mention.Decimal(append([]money.Currency{currency}, r.expected...)...)
	}
	digits := cmp.Or(currency, r.usualCurrency()).Digits()
	if maybeGrouped.MatchString(text) && digits < 3 {
		grouped := strings.Replace(text, ".", "", 1)
		if digits == 0 || r.shows(grouped) || !strings.HasSuffix(text, "0") && !r.shows(rounded(text, digits)) {
			return grouped
		}
	}
	return rounded(text, digits)
}

// rounded gives a shop's unrounded tax arithmetic, such as 16.658333, as the shop charges it.
func rounded(number string, digits int) amount {
	if _, fraction, _ := strings.Cut(number, "."); len(fraction) > digits {
		exact, _ := new(big.Rat).SetString(number)
		number = exact.FloatString(digits)
	}
	whole, fraction, _ := strings.Cut(number, ".")
	return strings.TrimSuffix(cmp.Or(strings.TrimLeft(whole, "0"), "0")+"."+strings.TrimRight(fraction, "0"), ".")
}

// shifted divides a whole number by a power of ten.
func shifted(number string, places int) amount {
	if leadingDigits(number) != len(number) || number == "" || len(number) > 15 {
		return ""
	}
	number = strings.Repeat("0", places) + number
	return rounded(number[:len(number)-places]+"."+number[len(number)-places:], places)
}

func isLess(a, b amount) bool {
	wholeA, wholeB := leadingDigits(a), leadingDigits(b)
	return wholeA < wholeB || wholeA == wholeB && a < b
}

func isPositive(a amount) bool { return a != "" && a != "0" }
