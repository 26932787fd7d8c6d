package decode

import (
	"errors"
	"io"
	"strconv"

	"golang.org/x/net/html"
)

// sheet streams the rows of a worksheet. Empty rows and cells are absent from it, so each says where it stands.
type sheet struct {
	*markup
	book     *workbook
	record   Record
	rowStart int64
	inData   bool
}

func (b *workbook) openSheet(name string) (Reader, error) {
	part, err := b.openPart(name)
	return &sheet{markup: part, book: b}, err
}

func (s *sheet) Next() (*Record, error) {
	s.record.clear()
	for column, inRow := -1, false; ; {
		kind, err := s.next()
		switch name := localName(s.name); {
		case errors.Is(err, io.EOF) && s.inData:
			return nil, CutShort("in the middle of a sheet")
		case err != nil:
			return nil, err
		case kind == html.TextToken:
		case string(name) == "sheetdata":
			s.inData = kind == html.StartTagToken
		case !s.inData:
		case kind == html.EndTagToken:
			if inRow && string(name) == "row" {
				return &s.record, nil
			}
		case string(name) == "row":
			s.startRow()
			inRow = true
		case string(name) == "c" && inRow:
			if column, err = s.readCell(column + 1); err != nil {
				return nil, err
			}
		}
	}
}

func (s *sheet) startRow() {
	s.record.Number++
	s.rowStart = s.offset
	for name, value := range s.attributes() {
		if string(name) == "r" {
			if number, err := strconv.ParseInt(string(value), 10, 32); err == nil {
				s.record.Number = max(s.record.Number, int(number))
			}
		}
	}
}

// readCell reads a cell, which stands in the given column unless it names a later one.
func (s *sheet) readCell(column int) (int, error) {
	var kind string
	var shown style
	for name, value := range s.attributes() {
		switch string(name) {
		case "r":
			column = max(column, columnOf(value))
		case "t":
			kind = string(value)
		case "s":
			if at, err := strconv.Atoi(string(value)); err == nil && at >= 0 && at < len(s.book.styles) {
				shown = s.book.styles[at]
			}
		}
	}
	text, err := cellText(s.markup, "c")
	if err != nil || text == "" {
		return column, err
	}
	if column >= MaxColumns || s.offset-s.rowStart > MaxRecordBytes {
		return column, recordTooLong(s.record.Number)
	}
	isNumber := false
	switch kind {
	case "s":
		text, err = s.book.sharedString(text)
	case "b":
		text = strconv.FormatBool(text == "1")
	case "", "n":
		text, isNumber = shown.show(text, s.book.from1904)
	}
	s.record.Cells = append(append(s.record.Cells, make([]string, column-len(s.record.Cells))...), text)
	if isNumber {
		s.record.markNumber(shown.symbol)
	}
	return column, err
}

// columnOf counts from zero the column of a reference such as "AB12".
func columnOf(reference []byte) int {
	column := 0
	for _, letter := range reference {
		if letter-'A' >= 26 || column > MaxColumns {
			break
		}
		column = column*26 + int(letter-'A') + 1
	}
	return column - 1
}
