package feed

import (
	"errors"
	"slices"
	"strings"

	"lowtide/shared/feed/decode"
	"lowtide/shared/offer"
	"lowtide/shared/pricetext"
)

func (t *table) next() (*decode.Record, []*column, error) {
	for {
		record, err := t.Next()
		if err != nil {
			return nil, nil, err
		}
		cells := withoutEmptyEnd(record.Cells)
		if len(cells) == 0 || isTotal(cells) {
			continue
		}
		if t.looksLikeHeader(cells) {
			if slices.EqualFunc(cells, withoutEmptyEnd(t.Header), func(a, b string) bool { return key(a) == key(b) }) {
				continue
			}
			return nil, nil, decode.Refuse("several_tables", "row %d starts another table with other columns; keep one header for the whole file", record.Number)
		}
		return record, t.columns, t.checkEnd(record)
	}
}

func withoutEmptyEnd(cells []string) []string {
	for len(cells) > 0 && strings.TrimSpace(cells[len(cells)-1]) == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

var totalWords = splitNames("total totals subtotal sum summe gesamt totale totaal итого 合計")

// isTotal is true of a row that holds the word for a sum, and then only numbers.
func isTotal(cells []string) bool {
	for cells[0] == "" {
		cells = cells[1:]
	}
	word := strings.TrimRight(cells[0], ": ")
	if word == "" || word[len(word)-1] <= '9' || !slices.ContainsFunc(totalWords, func(total string) bool { return len(total) == len(word) && strings.EqualFold(total, word) }) {
		return false
	}
	return !slices.ContainsFunc(cells[1:], func(cell string) bool {
		_, err := pricetext.Parse(cell, "EUR") // any currency will do to tell numbers from words
		return cell != "" && (errors.Is(err, pricetext.ErrNoAmount) || errors.Is(err, pricetext.ErrOtherWords))
	})
}

// looksLikeHeader is true of a row with no amount for a price, and two of the header's names, the price's among them.
func (t *table) looksLikeHeader(cells []string) bool {
	if t.priceAt < 0 || t.priceAt < len(cells) && hasDigit(cells[t.priceAt]) && cells[t.priceAt] != t.Header[t.priceAt] {
		return false
	}
	holds := func(name string) bool {
		return name != "" && slices.ContainsFunc(cells, func(cell string) bool { return strings.EqualFold(cell, name) })
	}
	return holds(t.Header[t.priceAt]) && (slices.ContainsFunc(t.Header[:t.priceAt], holds) || slices.ContainsFunc(t.Header[t.priceAt+1:], holds))
}

func hasDigit(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r >= '0' && r <= '9' })
}

// checkEnd takes a short last row with no line break for a cut, unless other rows are short too.
func (t *table) checkEnd(record *decode.Record) error {
	has, wants := len(record.Cells), len(withoutEmptyEnd(t.Header))
	if has >= wants {
		return nil
	}
	if record.Unterminated && !t.ragged {
		return decode.Refuse("truncated", "the file is cut short: its last row, %d, has %d of %d cells; upload it again or, if it is whole, end it with a line break",
			record.Number, has, wants)
	}
	t.ragged = t.ragged || has > max(1, t.priceAt)
	return nil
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
