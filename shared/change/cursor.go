package change

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"lowtide/shared/problem"
)

// Retention is how long the log keeps an entry.
const Retention = 7 * 24 * time.Hour

// ErrGone is the answer to a cursor or a time from which the log is not complete.
var ErrGone = problem.Gone.Errorf("since: the change log keeps 7 days, and does not reach back to there. To start again, " +
	"take a next_cursor from /products/changes?since=now, read current offers with /products and /compare, then follow that cursor")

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
	if _, err := fmt.Sscanf(text, cursorFormat, &c.Transaction, &c.Entry, &c.Read); err != nil || c.String() != text || c.Read < 0 || c.Read > entrySize {
		return Cursor{}, errors.New("not a cursor")
	}
	return c, nil
}

// Compare is negative if the cursor is earlier in the log than another.
func (c Cursor) Compare(other Cursor) int {
	return cmp.Or(cmp.Compare(c.Transaction, other.Transaction), cmp.Compare(c.Entry, other.Entry), cmp.Compare(c.Read, other.Read))
}

// Logged is a change, and the cursor just after it.
type Logged struct {
	Change
	Cursor Cursor
}

// Page is a run of changes, and where the next run starts.
type Page struct {
	Changes []Logged
	Next    Cursor
	// Full means that the page ended at its limit, and the log may go on.
	Full bool
}

// Add appends a change, unless it only amends history: readers follow the current state.
func (p *Page) Add(at Cursor, c Change) {
	if p.Next = at; c.Kind != Amended {
		p.Changes = append(p.Changes, Logged{Change: c, Cursor: at})
	}
}
