package listing

import (
	"fmt"
	"slices"
	"time"

	"lowtide/shared/money"
)

// Memory is how long an accepted price counts as a reference for later ones.
const Memory = 90 * 24 * time.Hour

// gate accepts a claim or holds it. A later accepted price ends a hold.
func (e *Edit) gate(claim *Hold) Outcome {
	if claim.Reason = e.doubt(claim); claim.Reason != "" {
		return e.hold(claim)
	}
	outcome := e.accept(claim.Terms, claim.SeenAt, claim.StaleAt)
	held := e.Hold
	if held == nil {
		return outcome
	}
	// A late observation can be the missing step that makes a held price an ordinary move.
	overtaken := !claim.SeenAt.Before(held.SeenAt)
	if overtaken || e.doubt(held) == "" {
		e.Hold, e.HoldMoved, e.Altered = nil, true, true
		if !overtaken {
			e.accept(held.Terms, held.SeenAt, held.StaleAt)
		}
	}
	return outcome
}

func (e *Edit) hold(claim *Hold) Outcome {
	if e.Hold != nil && !claim.SeenAt.After(e.Hold.SeenAt) {
		return Unchanged
	}
	e.HoldMoved = e.HoldMoved || e.Hold == nil || e.Hold.Terms != claim.Terms
	e.Hold, e.Altered = claim, true
	return Held
}

// doubt says why a claimed price must not be shown, or returns "".
func (e *Edit) doubt(claim *Hold) string {
	if !claim.Price.Known || claim.Currency != e.Currency {
		return ""
	}
	var buffer [maxSpans + 1]money.Minor
	price, recent := claim.Price.Minor, e.recentPrices(buffer[:0], claim.SeenAt.Add(-Memory))
	if len(recent) == 0 || slices.Contains(recent, price) {
		return ""
	}
	if previous := recent[len(recent)-1]; isLargeMove(previous, price) {
		return fmt.Sprintf("%s is more than 50%% from the previous price, %s", e.Currency.Format(price), e.Currency.Format(previous))
	}
	if median := money.Median(recent[max(0, len(recent)-medianSpans):]); isLargeMove(median, price) {
		return fmt.Sprintf("%s is more than 50%% from the median of recent prices, %s", e.Currency.Format(price), e.Currency.Format(median))
	}
	return ""
}

// recentPrices appends the prices accepted since a time, oldest first.
func (l *Listing) recentPrices(prices []money.Minor, since time.Time) []money.Minor {
	for span := range l.Trail.All() {
		if !span.Until.Before(since) {
			prices = append(prices, span.Price)
		}
	}
	if l.Price.Known && !l.SeenAt.Before(since) {
		prices = append(prices, l.Price.Minor)
	}
	return prices
}

func isLargeMove(from, to money.Minor) bool {
	return 2*max(to-from, from-to) > from
}
