// Package feed reads the product files that retailers export, whatever their format, as a stream
// of checked items. docs/feeds.md describes the formats, values, limits and problem codes.
package feed

import (
	"io"
	"iter"
	"time"

	"lowtide/shared/feed/decode"
	"lowtide/shared/offer"
	"lowtide/shared/retailer"
)

// Options say whose file is read, and when.
type Options struct {
	Retailer retailer.Retailer
	Mapping  Mapping
	// Now decides which sales are running.
	Now time.Time
}

// Row is one product row of a file.
type Row struct {
	// Number is the line or sheet row, or in XML and JSON the record's place. It only grows.
	Number int
	// Item has passed offer.Item.Check. In a rejected row it holds the SKU, URL and title, if known.
	Item     offer.Item
	Rejected *offer.Fault
	Warnings []offer.Fault
	// Header and Cells are set in a rejected row, and hold it as it was written. Header is the same
	// for all rows of a file; in XML and JSON it names Lowtide's fields.
	Header, Cells []string
}

// Refusal is the reason why a whole file cannot be used: a stable Code and a Message for people.
type Refusal = decode.Refusal

// Summary describes a file that can be read to its end.
type Summary struct {
	Format string
	// Rows is how many rows Read yields, rejected ones included.
	Rows int
	// Partial is true of a file that says it holds only changes.
	Partial bool
}

// Read yields a file's rows in order, the same each time. An error ends the sequence: a *Refusal
// refuses the whole file, rows already yielded included, and any other comes from reading file.
//
// The Row is reused for the next one. A copy of it stays valid, as nothing that it points to is reused.
func Read(file io.ReaderAt, size int64, opts Options) iter.Seq2[*Row, error] {
	return func(yield func(*Row, error) bool) {
		source, err := open(file, size, opts)
		if err == nil {
			err = source.readRows(func(row *Row) bool { return yield(row, nil) })
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

// Verify checks a file to its end without reading its values. If it succeeds, Read will not refuse the file.
func Verify(file io.ReaderAt, size int64, opts Options) (Summary, error) {
	source, err := open(file, size, opts)
	if err != nil {
		return Summary{}, err
	}
	return source.summarize()
}
