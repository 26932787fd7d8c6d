package feed

import (
	"errors"
	"fmt"
	"io"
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
		s.format, found.Header, found.Reader = &rakuten, rakutenHeader, &counted{records: found.Reader}
		found.Width = max(found.Width, len(rakutenHeader))
	}
	t := &table{Table: found}
	s.layout = t
	if len(found.Unread) > 0 {
		s.notes = append(s.notes, *offer.Faultf("sheet_not_read", "only one sheet is read, and not %s; put all products on the first sheet", quoteAll(found.Unread)))
	}
	return t.bind(newVocabulary(s.format.names, s.opts), s.opts.Mapping)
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
			// Names are short and start with no digit, which rules out most cells cheaply.
			if cell != "" && len(cell) < 80 && cell[0]-'0' > 9 && !strings.Contains(cell, "://") {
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
		if key(name) == "override" {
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

func (t *table) next() (*decode.Record, []*column, error) {
	for {
		record, err := t.Next()
		if err != nil {
			return nil, nil, err
		}
		if record.IsBlank() || slices.Equal(record.Cells, t.Header) {
			continue
		}
		if len(record.Cells) < len(t.Header) {
			if record.Unterminated && !t.ragged {
				return nil, nil, decode.CutShort(fmt.Sprintf("in the middle of row %d, which has %d of %d cells and no line break", record.Number, len(record.Cells), len(t.Header)))
			}
			t.ragged = t.ragged || len(record.Cells) > max(1, t.priceAt)
		}
		return record, t.columns, nil
	}
}

// misshapen rejects a row whose cells an unquoted delimiter has moved, as 1,299.00 would be read as 1.
func (t *table) misshapen(record *decode.Record) *offer.Fault {
	cells := record.Cells
	if t.Delimiter == 0 || len(cells) <= len(t.Header) {
		return nil
	}
	if len(cells) <= t.Width && strings.TrimSpace(strings.Join(cells[len(t.Header):], "")) == "" && !t.splitsPrice(cells) {
		return nil
	}
	return offer.Faultf("too_many_cells", "the row has %d cells and the header %d; put quotes around each value that holds a %q", len(cells), len(t.Header), t.Delimiter)
}

func (t *table) splitsPrice(cells []string) bool {
	if t.Delimiter != ',' || t.priceAt < 0 {
		return false
	}
	left, right := cells[t.priceAt], cells[t.priceAt+1]
	run := len(right) - len(strings.TrimLeft(right, "0123456789"))
	return left != "" && left[len(left)-1]-'0' <= 9 && (len(left) < 3 || left[len(left)-3] != '.') && run >= 1 && run <= 3
}

func (t *table) written(record *decode.Record, _ *entry) (header, cells []string) {
	return t.Header, slices.Clone(record.Cells)
}

// gatherFamilies reads a table once for its products' own rows, as a variant may come before its.
func (s *source) gatherFamilies() error {
	t, isTable := s.layout.(*table)
	if s.format.family == nil || !isTable {
		return nil
	}
	s.families = &families{familyRules: s.format.family, known: map[string]*head{}}
	for e := new(entry); s.families.bytes <= maxFamilyBytes; {
		record, err := t.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		e.fill(record, t.columns)
		s.families.remember(e)
	}
	return t.Rewind()
}
