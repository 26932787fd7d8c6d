package search

import (
	"encoding/base64"
	"fmt"
	"regexp"

	"github.com/cespare/xxhash/v2"

	"lowtide/shared/problem"
)

// Position is a place in an order: a decimal key, and the product that breaks a tie.
type Position struct {
	Key     string
	Product int64
}

// cursor is where a page ended, and how the first page read the name.
type cursor struct {
	after *Position
	level leniency
}

const cursorFormat = "%x %d %d %s"

var (
	wholeKey = regexp.MustCompile(`^-?\d{1,18}$`)
	priceKey = regexp.MustCompile(`^\d{1,50}(\.\d{1,30})?$`)
)

// digest ties a cursor to its query, in another of which it would skip or repeat products.
func (q Query) digest() uint32 {
	q.Cursor, q.Limit = "", 0
	return uint32(xxhash.Sum64String(fmt.Sprintf("%#v", q)))
}

func (q *Query) write(c cursor) *string {
	return new(base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, cursorFormat, q.digest(), c.level, c.after.Product, c.after.Key)))
}

func (q *Query) start() (cursor, error) {
	if q.Cursor == "" {
		return cursor{}, nil
	}
	c, key := cursor{after: &Position{}}, wholeKey
	if q.Sort == ByPrice {
		key = priceKey
	}
	var digest uint32
	text, err := base64.RawURLEncoding.DecodeString(q.Cursor)
	if err == nil {
		_, err = fmt.Sscanf(string(text), cursorFormat, &digest, &c.level, &c.after.Product, &c.after.Key)
	}
	if err != nil || digest != q.digest() || !key.MatchString(c.after.Key) {
		return c, problem.Invalid.Errorf("cursor: this is not a next_cursor of the same search; keep all parameters but limit as they were")
	}
	return c, nil
}
