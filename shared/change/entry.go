package change

import "slices"

// entrySize bounds what a reader must unpack to serve one page.
const entrySize = 1000

// Entry is one row of the log, and one record on price-changes: some of a transaction's changes.
type Entry struct {
	ID int64
	// Packed is nil in an entry that only evicts. Size is the number of changes in it.
	Packed Packed
	Size   int
	// Products are those whose cached answers the transaction outdated.
	Products []int64
}

// Entries packs a transaction's changes, and the products that it touched in any way.
func Entries(changes []Change, products []int64) []Entry {
	var entries []Entry
	for chunk := range slices.Chunk(changes, entrySize) {
		entries = append(entries, Entry{Packed: Pack(chunk), Size: len(chunk)})
	}
	if len(products) > 0 {
		if len(entries) == 0 {
			entries = []Entry{{}}
		}
		entries[0].Products = products
	}
	return entries
}
