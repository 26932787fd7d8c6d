package feed

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"lowtide/shared/feed/decode"
)

// Mapping names the retailer's column for each Lowtide field whose usual names it does not use,
// as in {"price": "Our rate", "attribute:color": "Shade"}. In XML and JSON a column is a path
// within the product, such as "pricing/gross".
type Mapping map[string]string

const attributePrefix = "attribute:"

// mappable lists the fields that a Mapping can name, with the words that suggest a column holds one.
var mappable = []struct {
	name  string
	field field
	clues string
}{
	{"sku", sku, "sku code number nr ref id"},
	{"title", title, "title name product item descr"},
	{"url", link, "url link page web"},
	{"price", price, "price preis prix prijs prec prezz pris cena rate amount charge pay sell retail vk"},
	{"sale_price", salePrice, ""},
	{"sale_start", saleStart, ""},
	{"sale_end", saleEnd, ""},
	{"sale_dates", saleDates, ""},
	{"currency", currency, ""},
	{"shipping", shipping, ""},
	{"availability", availability, ""},
	{"quantity", quantity, ""},
	{"condition", condition, ""},
	{"gtin", barcode, "gtin ean upc barcode"},
	{"mpn", mpn, ""},
	{"brand", brand, "brand make"},
	{"category", category, ""},
	{"image_url", image, ""},
	{"description", description, ""},
}

func fieldNames() []string {
	var list []string
	for _, target := range mappable {
		list = append(list, target.name)
	}
	return list
}

func mappedColumn(target string) (column, bool) {
	if name, ok := strings.CutPrefix(target, attributePrefix); ok {
		return column{field: attribute, name: strings.ToLower(name)}, key(name) != ""
	}
	if at := slices.Index(fieldNames(), target); at >= 0 {
		return column{field: mappable[at].field, rank: mappedRank}, true
	}
	return column{}, false
}

// Validate reports the first entry that names no field or no column, or a column a second time.
func (m Mapping) Validate() error {
	taken := map[string]string{}
	for _, target := range slices.Sorted(maps.Keys(m)) {
		name := pathKey(m[target])
		if _, known := mappedColumn(target); !known {
			return fmt.Errorf("%q is not a field; the fields are %s and %sNAME", target, strings.Join(fieldNames(), ", "), attributePrefix)
		}
		if name == "" {
			return fmt.Errorf("the field %q is mapped to no column; give the column's name", target)
		}
		if other, twice := taken[name]; twice {
			return fmt.Errorf("the column %q is mapped to both %q and %q; keep one", m[target], other, target)
		}
		taken[name] = target
	}
	return nil
}

// checkAgainst refuses a file that lacks a mapped column, lest another be read in its place.
func (m Mapping) checkAgainst(header []string) error {
	for _, target := range slices.Sorted(maps.Keys(m)) {
		if !slices.ContainsFunc(header, func(name string) bool { return pathKey(name) == pathKey(m[target]) }) {
			return decode.Refuse("mapping_mismatch", "the mapping reads %s from the column %q, but the columns are %s; restore the column or change the mapping",
				target, m[target], quoteAll(header))
		}
	}
	return nil
}

// notPaid are words in the names of columns that must not be suggested as the price.
var notPaid = splitNames("cost net list old former was rrp msrp mrp uvp excl exvat unit base compare wholesale purchase ship deliver tax")

// suggestMapping proposes, for the fields that no column gave, columns whose names hint at them.
func suggestMapping(header []string, columns []column) string {
	suggestion := Mapping{}
	var free []string
	for at, name := range header {
		if columns[at].field == unused && len(name) <= longestName {
			free = append(free, name)
		}
	}
	// The price comes first, so that "Item price" is not taken for the title.
	order := slices.Clone(mappable)
	slices.Reverse(order[:4])
	for _, target := range order {
		if has(columns, target.field) {
			continue
		}
		at := slices.IndexFunc(free, func(name string) bool {
			return containsAny(key(name), splitNames(target.clues)) && (target.field != price || !containsAny(key(name), notPaid) && !strings.HasSuffix(key(name), "ht"))
		})
		if at >= 0 {
			suggestion[target.name] = free[at]
			free = slices.Delete(free, at, at+1)
		}
	}
	if !has(columns, price) {
		suggestion["price"] = cmp.Or(suggestion["price"], "COLUMN")
	}
	if !has(columns, sku) && !has(columns, link) && suggestion["url"] == "" {
		suggestion["sku"] = cmp.Or(suggestion["sku"], "COLUMN")
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(suggestion) // a map of strings always encodes
	return strings.TrimSpace(text.String())
}

func has(columns []column, wanted ...field) bool {
	return slices.ContainsFunc(columns, func(c column) bool { return slices.Contains(wanted, c.field) })
}

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func quoteAll(names []string) string {
	const most = 30
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, fmt.Sprintf("%.40q", name))
	}
	if len(names) > most {
		quoted = append(quoted, "…")
	}
	return strings.Join(quoted, ", ")
}
