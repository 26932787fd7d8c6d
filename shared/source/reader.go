package source

import (
	"context"
	"fmt"
	"time"

	"lowtide/shared/offer"
)

// Page is what one request gave.
type Page struct {
	// AskedAt is when the request was sent, so the prices are no older.
	AskedAt time.Time
	Items   []offer.Item
	// Problems say why other items could not be used.
	Problems []string
	// Next is the cursor of the following page, or empty after the last.
	Next string
	// Found are the IDs that a search gave, and Gone those that a look-up says no longer exist.
	Found, Gone []string
}

// Lister is an API that pages through all that it has. The first page's cursor is empty.
type Lister interface {
	List(ctx context.Context, cursor string) (Page, error)
}

// Marketplace is an API that must be asked for what is wanted.
type Marketplace interface {
	// Batch says how many from the front of a queue go in one look-up.
	Batch(queue []Wanted) int
	LookUp(ctx context.Context, ids []string) (Page, error)
	// Search takes pages from 1. Its result has a Next if there are more.
	Search(ctx context.Context, words string, page int) (Page, error)
}

// Reader is one or the other.
type Reader struct {
	Lister      Lister
	Marketplace Marketplace
}

// Stop is a failure that asking again cannot mend, and might make worse. It pauses the source.
type Stop struct{ error }

// Stopf makes a Stop.
func Stopf(format string, args ...any) error { return Stop{fmt.Errorf(format, args...)} }
