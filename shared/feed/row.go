package feed

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/cespare/xxhash/v2"

	"lowtide/shared/money"
	"lowtide/shared/offer"
	"lowtide/shared/plaintext"
)

// rowReader turns entries into rows.
type rowReader struct {
	opts  Options
	entry entry
	row   Row
	seen  *seenSet

	availabilities glossary[offer.Availability]
	conditions     glossary[offer.Condition]
	rowCurrency    [1]money.Currency
	windows        map[[3]string]*knownWindow
	lastService    string
	lastIsPickup   bool
}

func newRowReader(opts Options) *rowReader {
	return &rowReader{
		opts: opts, seen: new(seenSet), windows: map[[3]string]*knownWindow{},
		availabilities: glossary[offer.Availability]{}, conditions: glossary[offer.Condition]{},
	}
}

// read makes the row of the entry. A fault in the record's shape rejects it unread.
func (r *rowReader) read(number int, misshapen *offer.Fault) *Row {
	r.row = Row{Number: number}
	item := &r.row.Item
	fault := r.readIdentity()
	if fault = cmp.Or(misshapen, fault, r.entry.fault); fault == nil {
		fault = r.readOffer()
	}
	if fault != nil {
		r.row = Row{Number: number, Rejected: fault, Item: offer.Item{SKU: item.SKU, URL: item.URL, Details: offer.Details{Title: item.Title}}}
	}
	return &r.row
}

func (r *rowReader) readIdentity() *offer.Fault {
	item := &r.row.Item
	item.Title = plaintext.Clip(oneLine(r.entry.text(title)), offer.MaxTitleLength)
	item.SKU = r.entry.text(sku)
	if item.SKU == "-" || len(item.SKU) > 2 && isPlaceholder(item.SKU) {
		item.SKU = ""
	}
	item.URL = r.readLink()
	if item.SKU == "" && r.entry.optionValues("") != "" {
		if product := cmp.Or(r.entry.text(group), item.URL); product != "" {
			item.SKU = variantSKU(product, &r.entry)
		}
	}
	switch {
	case lostDigits(item.SKU):
		return offer.Faultf("invalid_sku", "the SKU %.40q has lost digits in a spreadsheet; format the column as text and enter it again", item.SKU)
	case item.SKU != "" && !r.seen.add(xxhash.Sum64String(item.SKU)):
		return offer.Faultf("duplicate_sku", "the SKU %.80q is on an earlier row, which counts; give each product its own", item.SKU)
	case item.SKU == "" && item.URL != "" && !r.seen.add(^xxhash.Sum64String(item.URL)):
		return offer.Faultf("duplicate_sku", "the link %.100q is on an earlier row, which counts; give each product a SKU", item.URL)
	}
	return nil
}

func (r *rowReader) readOffer() *offer.Fault {
	item := &r.row.Item
	r.readDetails()
	item.Condition = r.readCondition()
	if r.entry.withdrawn {
		item.Availability, item.Currency = offer.Delisted, r.opts.Retailer.Currency()
		return item.Check(r.opts.Retailer)
	}
	item.Availability = r.readAvailability()
	if fault := r.readPrices(); fault != nil {
		return fault
	}
	item.Shipping = r.readShipping()
	return item.Check(r.opts.Retailer)
}

func (r *rowReader) warn(code, format string, args ...any) {
	r.row.Warnings = append(r.row.Warnings, *offer.Faultf(code, format, args...))
}

// variantSKU names a variant that has no SKU by its product and its options, which outlast its
// place in the file.
func variantSKU(product string, e *entry) string {
	made := strings.TrimSuffix(product+"/"+e.optionValues("/"), "/")
	if len(made) > offer.MaxSKULength {
		return fmt.Sprintf("%s~%016x", plaintext.Clip(made, 200), xxhash.Sum64String(made))
	}
	return made
}

func (e *entry) optionValues(separator string) string {
	var values []string
	for _, option := range e.options {
		if option.value != "" {
			values = append(values, option.value)
		}
	}
	return strings.Join(values, separator)
}
