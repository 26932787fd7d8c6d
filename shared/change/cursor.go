package change

import (
	"errors"
	"fmt"
)

// Cursor is a place in the log. Entries are read in the order of their transactions' IDs, and only
// below the oldest running transaction, so nothing can later appear behind a cursor.
type Cursor struct {
	Transaction uint64
	Entry       int64
	// Read is how many of the entry's changes have been seen.
	Read int
}

const cursorFormat = "c%d-%d-%d"

func (c Cursor) String() string { return fmt.Sprintf(cursorFormat, c.Transaction, c.Entry, c.Read) }

// ParseCursor reads what String wrote.
func ParseCursor(text string) (Cursor, error) {
	var c Cursor
	if _, err := fmt.Sscanf(text, cursorFormat, &c.Transaction, &c.Entry, &c.Read); err != nil || c.String() != text || c.Read < 0 {
		return Cursor{}, errors.New("not a cursor")
	}
	return c, nil
}

// Page is a run of changes in JSON, and where the next run starts.
type Page struct {
	Changes [][]byte
	Next    Cursor
}
