package source

import (
	"cmp"
	"context"
	"slices"
	"time"
)

// Wanted is an item that a marketplace source follows, or one of its searches.
type Wanted struct {
	ID       string
	IsSearch bool
	// Age is the time since it was last asked for.
	Age time.Duration
	// ProductID is zero until it has a listing.
	ProductID int64
	// Watched means that the product has an active alert.
	Watched bool
}

const (
	searchEvery = 24 * time.Hour
	// keenness is how much more often a watched or viewed product is asked for. Others still get a turn.
	keenness = 20
)

// prioritise keeps what is due, the most overdue first.
func (p *Poller) prioritise(ctx context.Context, wanted []Wanted, every time.Duration) []Wanted {
	due := slices.DeleteFunc(wanted, func(w Wanted) bool { return w.Age < every*9/10 || w.IsSearch && w.Age < searchEvery })
	products := make([]int64, len(due))
	for i, w := range due {
		products[i] = w.ProductID
	}
	// Without the cache, alerts alone say what people want.
	viewed, _ := p.Cache.Viewed(ctx, products)
	urgency := func(w Wanted) time.Duration {
		if w.Watched || viewed[w.ProductID] {
			return w.Age * keenness
		}
		return w.Age
	}
	slices.SortStableFunc(due, func(a, b Wanted) int {
		if a.IsSearch != b.IsSearch {
			return map[bool]int{true: -1, false: 1}[a.IsSearch]
		}
		return cmp.Compare(urgency(b), urgency(a))
	})
	return due
}
