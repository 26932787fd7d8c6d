package feed

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"lowtide/shared/money"
	"lowtide/shared/pricetext"
)

// column is what a header cell, or a path in XML or JSON, stands for.
type column struct {
	field field
	// rank orders the columns of one field, the best lowest.
	rank int
	// currency is the one that the header names, as in "Price (EUR)".
	currency money.Currency
	// slot pairs a numbered option's name with its value.
	slot byte
	// name is an attribute's name, or else the header as written.
	name string
	// parts orders the parts of a shipping cell, as in "shipping(country:price)".
	parts []field
	// threePlaces is true in a table whose amounts all have three decimal places.
	threePlaces bool
}

// key reduces a name to what all its spellings share: "Sale_Price" and "sale price" are one.
func key(name string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.Is(unicode.Sc, r) || r == '%' || r == '\u3099' || r == '\u309a' {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKD.String(name)))
}

// withoutPrefix drops Google's namespace prefix from each step of a path.
func withoutPrefix(path string) string {
	return strings.ReplaceAll(strings.TrimPrefix(path, "g:"), "/g:", "/")
}

func pathKey(path string) string { return key(withoutPrefix(path)) }

func splitNames(list string) []string { return strings.Fields(list) }

// Mapped columns outrank a format's own, and those the common ones.
const (
	mappedRank = 0
	formatRank = 1_000
	commonRank = 2_000
	// foreignRank is added to a column in a currency other than the retailer's usual one.
	foreignRank = 10_000
)

// vocabulary gives meaning to the column names of one file.
type vocabulary struct {
	columns    map[string]column
	prefixes   []string
	mapped     map[field]bool
	currencies []money.Currency
}

func newVocabulary(own names, opts Options) *vocabulary {
	v := &vocabulary{columns: map[string]column{}, mapped: map[field]bool{}, currencies: opts.Retailer.Currencies}
	for name, attributeName := range attributeNames {
		v.columns[name] = column{field: attribute, name: attributeName}
		v.columns["variants"+name] = v.columns[name]
		v.columns["attributes"+name] = v.columns[name]
	}
	v.learn(commonNames, commonRank)
	v.learn(own, formatRank)
	for target, name := range opts.Mapping {
		mapped, _ := mappedColumn(target)
		v.columns[pathKey(name)] = mapped
		v.mapped[mapped.field] = mapped.field != attribute
	}
	return v
}

func (v *vocabulary) learn(table names, rank int) {
	for field, list := range table {
		for place, name := range splitNames(list) {
			if prefix, open := strings.CutSuffix(name, "*"); open {
				v.prefixes = append(v.prefixes, prefix)
			}
			v.columns[name] = column{field: field, rank: rank + 2*place}
		}
	}
}

// longestName spares the work of looking up a description as if it were a name.
const longestName = 200

func (v *vocabulary) column(name string) column {
	if len(name) > longestName {
		return column{}
	}
	bare := withoutPrefix(name)
	found := v.lookUp(bare)
	if v.mapped[found.field] && found.rank != mappedRank {
		return column{}
	}
	if found.field == attribute {
		return found
	}
	found.name = name
	if bare == name && found.rank != mappedRank {
		found.rank++ // Google's g:id outranks Atom's id
	}
	if found.currency != "" && found.currency != v.currencies[0] {
		found.rank += foreignRank
	}
	return found
}

var (
	packedShipping = regexp.MustCompile(`(?i)^\s*shipping\s*\((.*(?:country|price).*)\)`)
	// A sale's dates go by too many names to list, and one overlooked keeps an ended sale running.
	aboutSale    = regexp.MustCompile(`sale|special|promo|discount|offerprice|angebot|aktion|sonderpreis|rebajado|actie`)
	aboutStart   = regexp.MustCompile(`(starts?|begins?|beginnt?|from|von|ab)(date|datum|at|on|time)?$|^(date)?(de)?(start|debut)|empieza`)
	aboutEnd     = regexp.MustCompile(`(ends?|endet?|until|till|(sale|price|valid|date|special|promo)to|bis|expir[a-z]+)(date|datum|at|on|time)?$|^(date)?(de)?(end|finde)|termina`)
	optionNumber = regexp.MustCompile(`[0-9]+`)
)

func (v *vocabulary) lookUp(name string) column {
	if order := packedShipping.FindStringSubmatch(norm.NFKC.String(name)); order != nil {
		packed := column{field: shipping, rank: v.columns[key(name)].rank}
		for part := range strings.SplitSeq(order[1], ":") {
			packed.parts = append(packed.parts, v.columns["shipping"+key(part)].field)
		}
		return packed
	}
	plain, named := v.cutCurrency(name)
	whole := key(name)
	found, known := v.columns[whole]
	if !known {
		if found = v.columns[plain]; !found.field.isMoney() {
			return v.lookUpPattern(whole)
		}
	}
	if found.field.isMoney() {
		found.currency = named
	}
	return found
}

func (v *vocabulary) lookUpPattern(name string) column {
	if number := optionNumber.FindString(name); number != "" && len(number) <= 2 {
		if found, known := v.columns[strings.Replace(name, number, "#", 1)]; known {
			for _, digit := range []byte(number) {
				found.slot = found.slot*10 + digit - '0'
			}
			return found
		}
	}
	if aboutSale.MatchString(name) && !strings.Contains(name, "wholesale") {
		switch {
		case aboutStart.MatchString(name):
			return column{field: saleStart, rank: commonRank}
		case aboutEnd.MatchString(name):
			return column{field: saleEnd, rank: commonRank}
		}
	}
	for _, prefix := range v.prefixes {
		if strings.HasPrefix(name, prefix) && !pickup.MatchString(name) {
			return v.columns[prefix+"*"]
		}
	}
	return column{}
}

func (f field) isMoney() bool { return f == price || f == salePrice || f == shipping || f == ratePrice }

var headerWord = regexp.MustCompile(`[A-Z]{0,2}\p{Sc}|[\p{L}\p{M}]+|[0-9%]+`)

// cutCurrency takes the currency out of a name such as "Preis in €", and returns the rest's key.
func (v *vocabulary) cutCurrency(name string) (string, money.Currency) {
	words := headerWord.FindAllString(name, -1)
	for at, word := range slices.Backward(words) {
		if named, ok := pricetext.Currency(word, v.currencies...); ok {
			from := at
			if at > 0 && slices.Contains([]string{"in", "en", "v", "w", "i"}, strings.ToLower(words[at-1])) {
				from--
			}
			return key(strings.Join(slices.Delete(words, from, at+1), "")), named
		}
	}
	return "", ""
}
