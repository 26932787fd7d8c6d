package alert

import (
	"context"
	"maps"
	"slices"
	"time"
)

const (
	// dueAtOnce bounds a window's memory.
	dueAtOnce = 20_000
	// longestWindow is when a window leaves the rest to the next, well before its function times out.
	longestWindow = 30 * time.Second
)

// Pace is an allowance of messages: Burst at once, and one more after each Gap.
type Pace struct {
	Burst int
	Gap   time.Duration
}

// Tx is the transaction in which a window closes.
type Tx interface {
	// TakeDue removes due products, with repeats, and returns them.
	TakeDue(ctx context.Context, limit int) ([]Due, error)
	MarkDue(ctx context.Context, due []Due) error
	// FollowListings puts these products' alerts on the products that their listings are in now, and returns those.
	FollowListings(ctx context.Context, products []int64) ([]int64, error)
	// AlertsInReach locks and returns the products' alerts that a current price could fire or re-arm.
	AlertsInReach(ctx context.Context, products []int64) ([]Alert, error)
	AlertOffers(ctx context.Context, products []int64) (map[int64][]Offer, error)
	Doubted(ctx context.Context, listings []int64) (map[int64]bool, error)
	// UnheldVersions returns the current version of each listing that has no price under review.
	UnheldVersions(ctx context.Context, listings []int64) (map[int64]int32, error)
	SaveAlerts(ctx context.Context, alerts []*Alert) error
	// QueueHits adds to the one unsent message of each of the shoppers' channels.
	QueueHits(ctx context.Context, hits map[int64][]Hit, pace Pace) error
}

// CloseWindow fires the alerts of every due product against the prices current now.
func CloseWindow(ctx context.Context, tx Tx, length time.Duration) error {
	// A sale that spreads over many windows gives a person a few messages, then a digest now and then.
	w := window{tx: tx, now: time.Now(), pace: Pace{Burst: 5, Gap: 15 * length}, again: map[Due]bool{}}
	for more := true; more && time.Since(w.now) < longestWindow; {
		due, err := tx.TakeDue(ctx, dueAtOnce)
		if err != nil {
			return err
		}
		if len(due) == 0 {
			break
		}
		if err := w.check(ctx, due); err != nil {
			return err
		}
		more = len(due) == dueAtOnce
	}
	return tx.MarkDue(ctx, slices.Collect(maps.Keys(w.again)))
}

type window struct {
	tx   Tx
	now  time.Time
	pace Pace
	// again stays due: an offer can become eligible without a change, and the changes that arrive
	// during this transaction are sifted against the alerts as they were before it.
	again map[Due]bool
}

// match is an alert with the offers that meet its condition.
type match struct {
	alert  *Alert
	offers []*Offer
}

func (w *window) check(ctx context.Context, due []Due) error {
	products, err := w.follow(ctx, due)
	if err != nil {
		return err
	}
	alerts, err := w.tx.AlertsInReach(ctx, products)
	if err != nil || len(alerts) == 0 {
		return err
	}
	reached := make([]int64, len(alerts))
	for i := range alerts {
		reached[i] = alerts[i].ProductID
	}
	offers, err := w.tx.AlertOffers(ctx, distinct(reached))
	if err != nil {
		return err
	}
	var matches []match
	var rearmed []*Alert
	for i := range alerts {
		a, before := &alerts[i], alerts[i]
		if meeting := a.Judge(offers[a.ProductID], w.now); len(meeting) > 0 {
			matches = append(matches, match{a, meeting})
		}
		if a.State != before.State || a.ToldListing != before.ToldListing {
			rearmed, w.again[Due{ProductID: a.ProductID}] = append(rearmed, a), true
		}
	}
	if err := w.tx.SaveAlerts(ctx, rearmed); err != nil {
		return err
	}
	return w.fire(ctx, matches)
}

// follow returns the due products, with those that their alerts have moved to.
func (w *window) follow(ctx context.Context, due []Due) ([]int64, error) {
	var products, moved []int64
	for _, d := range due {
		if products = append(products, d.ProductID); d.Moved {
			moved = append(moved, d.ProductID)
		}
	}
	arrived, err := w.tx.FollowListings(ctx, distinct(moved))
	for _, product := range arrived {
		w.again[Due{ProductID: product, Moved: true}] = true
	}
	return distinct(append(products, arrived...)), err
}

func (w *window) fire(ctx context.Context, matches []match) error {
	passed, err := w.passed(ctx, matches)
	if err != nil {
		return err
	}
	var fired []*Alert
	hits := map[int64][]Hit{}
	for _, m := range matches {
		a, cheapest := m.alert, slices.IndexFunc(m.offers, func(o *Offer) bool { return passed[o.ID] })
		if cheapest >= 0 {
			fired, hits[a.ShopperID] = append(fired, a), append(hits[a.ShopperID], a.Fire(m.offers[cheapest], w.now))
		}
		if a.State != Fired {
			w.again[Due{ProductID: a.ProductID}] = true
		}
	}
	if err := w.tx.SaveAlerts(ctx, fired); err != nil {
		return err
	}
	return w.tx.QueueHits(ctx, hits, w.pace)
}

// passed returns the eligible offers that the detector does not doubt. Their versions are read again
// afterwards, so that its verdict is known to be about the price that is sent.
func (w *window) passed(ctx context.Context, matches []match) (map[int64]bool, error) {
	judged := map[int64]int32{}
	for _, m := range matches {
		for _, o := range m.offers {
			if o.eligible(w.now) {
				judged[o.ID] = o.Version
			}
		}
	}
	if len(judged) == 0 {
		return nil, nil
	}
	listings := slices.Sorted(maps.Keys(judged))
	doubted, err := w.tx.Doubted(ctx, listings)
	if err != nil {
		return nil, err
	}
	current, err := w.tx.UnheldVersions(ctx, listings)
	passed := make(map[int64]bool, len(judged))
	for id, version := range judged {
		passed[id] = !doubted[id] && current[id] == version
	}
	return passed, err
}

func distinct(ids []int64) []int64 {
	slices.Sort(ids)
	return slices.Compact(ids)
}
