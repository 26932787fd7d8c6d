package feed

import (
	"slices"
	"strings"

	"lowtide/shared/feed/decode"
	"lowtide/shared/offer"
)

// value is a cell's text, with what is needed to read it as an amount or a date.
type value struct {
	text   string
	column *column
	// number is set if the file stores the cell as one.
	number *decode.Number
}

// rate is one shipping rate.
type rate struct {
	country, region, service string
	price                    value
}

// option is a variant's option or another attribute.
type option struct {
	name, value string
	slot        byte
}

// entry is a record's cells sorted into fields, still as text.
type entry struct {
	values  [singleFields]value
	rates   []rate
	options []option
	// rateOpen is true while the parts of the last rate are still arriving.
	rateOpen bool
	// withdrawn is true of a product that the file marks as deleted or not published.
	withdrawn bool
	// fault is set by a format that cannot tell what the row means.
	fault *offer.Fault
}

func (e *entry) text(f field) string { return e.values[f].text }

func (e *entry) set(f field, text string) { e.values[f] = value{text: text} }

func (e *entry) fill(record *decode.Record, columns []*column) {
	*e = entry{rates: e.rates[:0], options: e.options[:0]}
	for at, cell := range record.Cells[:min(len(record.Cells), len(columns))] {
		if column := columns[at]; column.field != unused {
			e.add(value{text: strings.TrimSpace(cell), column: column, number: record.NumberAt(at)})
		}
	}
}

func (e *entry) add(v value) {
	switch f := v.column.field; {
	case f < singleFields:
		held := &e.values[f]
		if (v.text != "" || f <= salePrice) && (held.column == nil || v.column.rank < held.column.rank || v.column.rank == held.column.rank && held.text == "") {
			*held = v
		}
	case f == shipping:
		e.addShipping(v)
	case v.text == "":
	case f >= optionName && len(e.options) > 4*maxAttributes:
	case f == attribute:
		e.options = append(e.options, option{name: v.column.name, value: v.text})
	case f == optionName:
		e.option(v.column.slot, func(o option) bool { return o.name == "" }).name = v.text
	case f == optionValue:
		e.option(v.column.slot, func(o option) bool { return o.value == "" }).value = v.text
	default:
		e.addRatePart(f, v)
	}
}

// option returns the option in a slot that still lacks a part, or a new one. Options that the
// file does not number come in pairs, so only the last can be meant.
func (e *entry) option(slot byte, lacks func(option) bool) *option {
	from := 0
	if slot == 0 {
		from = max(0, len(e.options)-1)
	}
	if at := slices.IndexFunc(e.options[from:], func(o option) bool { return o.slot == slot && lacks(o) }); at >= 0 {
		return &e.options[from+at]
	}
	e.options = append(e.options, option{slot: slot})
	return &e.options[len(e.options)-1]
}

func (e *entry) addRatePart(part field, v value) {
	if !e.rateOpen || part == ratePrice && e.rates[len(e.rates)-1].price.text != "" {
		e.rates, e.rateOpen = append(e.rates, rate{}), true
	}
	switch last := &e.rates[len(e.rates)-1]; part {
	case rateCountry:
		last.country = v.text
	case rateRegion:
		last.region = v.text
	case rateService:
		last.service = v.text
	case ratePrice:
		last.price = v
	}
}
