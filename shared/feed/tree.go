package feed

import (
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"lowtide/shared/feed/decode"
	"lowtide/shared/offer"
	"lowtide/shared/pricetext"
)

// mostPaths bounds the paths of a file whose meaning is remembered.
const mostPaths = 20_000

// tree is the layout of XML and JSON, where each record names its own cells.
type tree struct {
	*decode.Tree
	known *vocabulary
	opts  Options
	paths map[string]*column
	// first is the record that was read to recognise the format, until it is handed on.
	first *decode.Record
	// names and columns are the last record's; the next mostly has the same.
	names   []string
	columns []*column
	header  []string
}

func (s *source) openTree(file *decode.File) error {
	found, err := file.Tree()
	if err != nil {
		return err
	}
	first, err := found.Next()
	if errors.Is(err, io.EOF) {
		return noProducts()
	} else if err != nil {
		return err
	}
	s.format, s.categories = recognise(file.Kind, first.Names, found.Elements), found.Categories
	s.layout = &tree{
		Tree: found, first: first, opts: s.opts, header: fieldNames(),
		known: newVocabulary(s.format.names, s.opts), paths: map[string]*column{},
	}
	return nil
}

func (t *tree) next() (record *decode.Record, columns []*column, err error) {
	if record, t.first = t.first, nil; record == nil {
		record, err = t.Next()
	}
	if errors.Is(err, io.EOF) {
		if refusal := t.checkPaths(); refusal != nil {
			return nil, nil, refusal
		}
	}
	if err != nil {
		return nil, nil, err
	}
	for at, name := range record.Names {
		if at == len(t.names) {
			t.names, t.columns = append(t.names, name), append(t.columns, t.column(name))
		} else if t.names[at] != name {
			t.names[at], t.columns[at] = name, t.column(name)
		}
	}
	return record, t.columns, nil
}

func (t *tree) column(path string) *column {
	if known, ok := t.paths[path]; ok {
		return known
	}
	found := t.known.column(path)
	if strings.HasSuffix(path, "/") && found.field != shipping {
		found = column{} // the end of an element matters only between shipping rates
	}
	if len(t.paths) < mostPaths {
		t.paths[path] = &found
	}
	return &found
}

// checkPaths holds the file to what a table's header is held to, once all its names are known.
func (t *tree) checkPaths() error {
	var header []string
	var columns []column
	for _, path := range slices.Sorted(maps.Keys(t.paths)) {
		if path != "" && !strings.HasSuffix(path, "/") {
			header, columns = append(header, path), append(columns, *t.paths[path])
		}
	}
	// A record leaves out what it has no value for, so only a missing price or SKU shows a mismatch.
	essential := maps.Clone(t.opts.Mapping)
	maps.DeleteFunc(essential, func(target, _ string) bool { return target != "price" && target != "sku" })
	if err := essential.checkAgainst(header); err != nil {
		return err
	}
	usual := t.opts.Retailer.Currency()
	if late, _ := pricetext.Currency(t.Currency, usual); late != usual && !has(columns, currency) {
		return decode.Refuse("wrong_currency", "the file names its currency, %s, only after its products; name it before them or in each", late)
	}
	return checkColumns(header, columns)
}

func (t *tree) misshapen(*decode.Record) *offer.Fault { return nil }

func (t *tree) written(_ *decode.Record, e *entry) (header, cells []string) {
	for _, target := range mappable {
		if target.field == shipping {
			cells = append(cells, e.packedRates())
		} else {
			cells = append(cells, e.text(target.field))
		}
	}
	return t.header, cells
}

func (e *entry) packedRates() string {
	var packed []string
	for _, rate := range e.rates {
		packed = append(packed, rate.country+":"+rate.region+":"+rate.service+":"+rate.price.text)
	}
	return strings.Join(packed, ",")
}
