package decode

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
)

// delimited splits CSV and its kin. encoding/csv will not do: strict, it stops at an inch mark,
// and lazy, it lets one stray quote swallow the rows after it; nor does it bound a row.
type delimited struct {
	text      *bufio.Reader
	delimiter byte
	lineEnd   byte
	line      int
	rowBytes  int
	long      []byte
	record    Record
}

func newDelimited(text io.Reader, delimiter byte) *delimited {
	d := &delimited{text: bufio.NewReaderSize(text, 64<<10), delimiter: delimiter, lineEnd: '\n'}
	head, _ := d.text.Peek(d.text.Size())
	if at := bytes.IndexAny(head, "\r\n"); at >= 0 {
		// Excel for Mac can end lines with a carriage return alone.
		if rest := bytes.TrimLeft(head[at:], "\r"); len(rest) > 0 && rest[0] != '\n' {
			d.lineEnd = '\r'
		}
	}
	return d
}

func (d *delimited) Next() (*Record, error) {
	d.record.clear()
	d.record.Number, d.rowBytes = d.line+1, 0
	rest, err := d.readLine()
	for more := true; more && err == nil; {
		var cell string
		if opened := strings.TrimLeft(rest, " "); opened != "" && opened[0] == '"' {
			cell, rest, more, err = d.quotedCell(opened)
		} else {
			cell, rest, more = d.plainCell(rest)
		}
		if d.record.Cells = append(d.record.Cells, cell); len(d.record.Cells) > MaxColumns {
			err = recordTooLong(d.record.Number)
		}
	}
	return &d.record, err
}

// readLine returns the next line without its line break.
func (d *delimited) readLine() (string, error) {
	line, err := d.text.ReadSlice(d.lineEnd)
	d.long = d.long[:0]
	for errors.Is(err, bufio.ErrBufferFull) && len(d.long) <= MaxRecordBytes {
		d.long = append(d.long, line...)
		line, err = d.text.ReadSlice(d.lineEnd)
	}
	if len(d.long) > 0 {
		d.long = append(d.long, line...)
		line = d.long
	}
	if d.rowBytes += len(line); d.rowBytes > MaxRecordBytes {
		return "", recordTooLong(d.record.Number)
	}
	if err != nil && (len(line) == 0 || !errors.Is(err, io.EOF)) {
		return "", err
	}
	d.line++
	d.record.Unterminated = err != nil
	for len(line) > 0 && isLineEnd(line[len(line)-1]) {
		line = line[:len(line)-1]
	}
	return validText(line), nil
}

// isLineEnd includes the end-of-file mark of old Windows programs.
func isLineEnd(b byte) bool { return b == '\n' || b == '\r' || b == 0x1a }

func (d *delimited) plainCell(text string) (cell, rest string, more bool) {
	if at := strings.IndexByte(text, d.delimiter); at >= 0 {
		return text[:at], text[at+1:], true
	}
	return text, "", false
}

// quotedCell reads a cell that starts with a quote, and further lines if it runs over them.
func (d *delimited) quotedCell(opened string) (cell, rest string, more bool, err error) {
	var earlier strings.Builder
	for text := opened[1:]; ; {
		end, stray := d.closingQuote(text)
		switch {
		case stray && earlier.Len() > 0:
			return "", "", false, Refuse("unclosed_quote", "a quote opened in row %d is not closed where its cell ends; close it, and write a quote inside a cell as two", d.record.Number)
		case end >= 0:
			cell = text[:end]
			if earlier.Len() > 0 {
				cell = earlier.String() + cell
			}
			_, rest, more = d.plainCell(text[end:])
			return strings.ReplaceAll(cell, `""`, `"`), rest, more, nil
		case stray: // the quotes belong to the text, as in: "Alba" table lamp
			cell, rest, more = d.plainCell(opened)
			return cell, rest, more, nil
		}
		earlier.WriteString(text)
		earlier.WriteByte('\n')
		if text, err = d.readLine(); errors.Is(err, io.EOF) {
			return "", "", false, Refuse("truncated", "the file is cut short, or a quote opened in row %d is never closed; export it again or close the quote", d.record.Number)
		} else if err != nil {
			return "", "", false, err
		}
	}
}

// closingQuote finds the quote that ends a cell on this line, or -1, and reports whether a quote
// that is neither doubled nor the end comes first.
func (d *delimited) closingQuote(text string) (end int, stray bool) {
	for at := 0; ; at++ {
		next := strings.IndexByte(text[at:], '"')
		if next < 0 {
			return -1, stray
		}
		at += next
		switch after := strings.TrimLeft(text[at+1:], " "); {
		case stray && text[at-1] == d.delimiter: // this one opens a later cell
			return -1, true
		case after == "" || after[0] == d.delimiter:
			return at, stray
		case text[at+1] == '"' && !d.endsAfterInchMark(text[:at], text[at+2:]):
			at++
		default:
			stray = true
		}
	}
}

// endsAfterInchMark spots the undoubled inch mark in "Monitor 27"", by the quoted cell that follows.
func (d *delimited) endsAfterInchMark(before, after string) bool {
	return before != "" && before[len(before)-1]-'0' <= 9 &&
		len(after) > 2 && after[0] == d.delimiter && after[1] == '"' && after[2] != '"' && after[2] != d.delimiter
}
