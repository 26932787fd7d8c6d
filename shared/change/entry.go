package change

import (
	"bytes"
	"fmt"
	"iter"
	"slices"
	"strconv"

	"github.com/segmentio/encoding/json"
)

// entrySize bounds what a reader must unpack to serve one page.
const entrySize = 1000

// Entry is one row of the log: some of a transaction's changes, encoded once for every reader.
type Entry struct {
	ID    int64
	Lines Lines
	// Products are those whose cached answers the transaction outdated.
	Products []int64
}

// Lines holds a change a line: its product ID, a space and its JSON.
type Lines []byte

// Entries packs a transaction's changes, and the products that it touched in any way.
func Entries(changes []Change, products []int64) ([]Entry, error) {
	var entries []Entry
	for chunk := range slices.Chunk(changes, entrySize) {
		lines, err := encode(chunk)
		if err != nil {
			return nil, err
		}
		entries = append(entries, Entry{Lines: lines})
	}
	if len(products) > 0 {
		if len(entries) == 0 {
			entries = []Entry{{}}
		}
		entries[0].Products = products
	}
	return entries, nil
}

func encode(changes []Change) (Lines, error) {
	lines := make([]byte, 0, 320*len(changes))
	var record Record
	for i := range changes {
		record = changes[i].Record()
		lines = append(strconv.AppendInt(lines, record.ProductID, 10), ' ')
		var err error
		if lines, err = json.Append(lines, &record, json.EscapeHTML); err != nil {
			return nil, fmt.Errorf("encode a change of listing %d: %w", record.ListingID, err)
		}
		lines = append(lines, '\n')
	}
	return lines, nil
}

// Count is the number of changes.
func (l Lines) Count() int { return bytes.Count(l, []byte{'\n'}) }

// All yields each change's product ID and JSON.
func (l Lines) All() iter.Seq2[[]byte, []byte] {
	return func(yield func(product, value []byte) bool) {
		for line := range bytes.Lines(l) {
			product, value, _ := bytes.Cut(line[:len(line)-1], []byte{' '})
			if !yield(product, value) {
				return
			}
		}
	}
}
