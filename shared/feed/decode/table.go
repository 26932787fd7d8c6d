package decode

import (
	"errors"
	"slices"
	"strings"
)

const (
	// UsableScore and more is the score of a header with all that a feed needs.
	UsableScore = 100
	// headerRows is how far down a header is looked for.
	headerRows = 100
	delimiters = ",;\t|"
)

// Table is the rows under a header.
type Table struct {
	Reader
	Header []string
	// Delimiter is zero in a workbook.
	Delimiter byte
	// Width is how many cells most of the first rows have, or the header if it has more.
	Width int
	// Unread names a workbook's other sheets that have a usable header.
	Unread []string

	headerAt, score int
	open            func() (Reader, error)
}

// Table finds the header among the first rows, under each delimiter or on each sheet: the first
// usable row, else the one to which score gives the most, else the fullest.
func (f *File) Table(score func(cells []string) int) (*Table, error) {
	var best *Table
	var err error
	if f.Kind == Workbook {
		best, err = f.bestSheet(score)
	} else {
		best, err = f.bestDelimiter(score)
	}
	if err != nil {
		return nil, err
	}
	if best.Header == nil {
		return nil, Refuse("empty_file", "the file has only empty rows; export it again")
	}
	return best, best.Rewind()
}

func (f *File) bestDelimiter(score func([]string) int) (*Table, error) {
	var best *Table
	var failure error
	for _, delimiter := range []byte(delimiters) {
		table := &Table{Delimiter: delimiter, open: func() (Reader, error) {
			text, err := f.text()
			if err != nil {
				return nil, err
			}
			return newDelimited(text, delimiter), nil
		}}
		// Under the wrong delimiter quotes make no sense, so a refusal here is not yet the file's.
		err := table.findHeader(score)
		if errors.As(err, new(readError)) {
			return nil, err
		}
		if best == nil || table.beats(best) {
			best, failure = table, err
		}
	}
	return best, failure
}

func (t *Table) beats(other *Table) bool {
	return t.score > other.score || t.score == 0 && other.score == 0 && filled(t.Header) > filled(other.Header)
}

func (t *Table) findHeader(score func([]string) int) error {
	rows, err := t.open()
	widths := map[int]int{}
	for range headerRows {
		var record *Record
		if err == nil {
			record, err = rows.Next()
		}
		if err != nil {
			break
		}
		row := Table{Header: record.Cells}
		if t.score < UsableScore {
			row.score = score(record.Cells)
		}
		if row.beats(t) {
			t.Header, t.score, t.headerAt = slices.Clone(record.Cells), row.score, record.Number
			clear(widths)
		} else if filled(record.Cells) > 0 {
			if widths[len(record.Cells)]++; widths[len(record.Cells)] > widths[t.Width] {
				t.Width = len(record.Cells)
			}
		}
	}
	t.Width = max(t.Width, len(t.Header))
	return ignoreEOF(err)
}

// Rewind makes Next start again at the first row under the header.
func (t *Table) Rewind() (err error) {
	if t.Reader, err = t.open(); err != nil {
		return err
	}
	for {
		if record, err := t.Next(); err != nil || record.Number >= t.headerAt {
			return err
		}
	}
}

// IsBlank reports whether a record has nothing but spaces and delimiters in it.
func (r *Record) IsBlank() bool { return !slices.ContainsFunc(r.Cells, hasText) }

func hasText(cell string) bool { return strings.Trim(cell, " "+delimiters) != "" }

func filled(cells []string) (count int) {
	for _, cell := range cells {
		if hasText(cell) {
			count++
		}
	}
	return count
}
