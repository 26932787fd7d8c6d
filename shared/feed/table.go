package feed

import (
	"math/bits"
	"slices"
	"strings"

	"lowtide/shared/feed/decode"
	"lowtide/shared/offer"
)

// table is the layout of delimited text and workbooks.
type table struct {
	*decode.Table
	columns []*column
	// priceAt is the column of the price.
	priceAt int
	// ragged is true once a row has left out its last, empty cells.
	ragged bool
}

func (s *source) openTable(file *decode.File) error {
	found, err := file.Table(headerScore(s.opts))
	if err != nil {
		return err
	}
	if s.format = recognise(file.Kind, found.Header, nil); isRakutenHeader(found.Header) {
		s.format = &rakuten
		asRakuten(found)
	}
	t := &table{Table: found}
	s.layout = t
	if len(found.Unread) > 0 {
		s.notes = append(s.notes, *offer.Faultf("sheet_not_read", "only one sheet is read, and not %s; put all products on the first sheet", quoteAll(found.Unread)))
	}
	if err := t.bind(newVocabulary(s.format.names, s.opts), s.opts.Mapping); err != nil || s.format == &rakuten {
		return err
	}
	return t.notePlaces()
}

// headerScore rates a row as a header by how many different fields it names, in any format.
func headerScore(opts Options) func([]string) int {
	known := newVocabulary(nil, opts)
	for _, format := range formats {
		for _, f := range []field{sku, price, link, group} {
			for _, name := range splitNames(format.names[f]) {
				if _, taken := known.columns[name]; !taken {
					known.columns[name] = column{field: f}
				}
			}
		}
	}
	return func(cells []string) int {
		if isRakutenHeader(cells) {
			return 2 * decode.UsableScore
		}
		var named uint64
		for _, cell := range cells[:min(len(cells), 500)] {
			if cell != "" && !strings.Contains(cell, "://") {
				named |= 1 << known.column(cell).field
			}
		}
		score := bits.OnesCount64(named &^ (1 << unused))
		if named&(1<<price|1<<salePrice) != 0 && named&(1<<sku|1<<link|1<<group) != 0 {
			score += decode.UsableScore
		}
		return score
	}
}

func (t *table) bind(known *vocabulary, mapping Mapping) error {
	columns := make([]column, len(t.Header))
	t.priceAt = -1
	for at, name := range t.Header {
		if name == "override" && slices.Contains(t.Header, "id") {
			return decode.Refuse("not_a_catalog", "the file overrides a catalog for other countries or languages; send the main catalog")
		}
		columns[at] = known.column(name)
		t.columns = append(t.columns, &columns[at])
		if columns[at].field == price && (t.priceAt < 0 || columns[at].rank < columns[t.priceAt].rank) {
			t.priceAt = at
		}
	}
	if err := mapping.checkAgainst(t.Header); err != nil {
		return err
	}
	for at, other := range columns {
		if at > t.priceAt && other.field == price && other.rank == columns[t.priceAt].rank && other.currency == columns[t.priceAt].currency {
			return decode.Refuse("ambiguous_columns", "columns %d and %d are both named as the price (%.40q); rename the one that a shopper does not pay", t.priceAt+1, at+1, other.name)
		}
	}
	return checkColumns(t.Header, columns)
}
