package listing

import (
	"cmp"
	"slices"
	"time"

	"lowtide/shared/anomaly"
	"lowtide/shared/money"
	"lowtide/shared/observation"
	"lowtide/shared/offer"
)

const (
	// Memory is how long a price counts as a reference for later ones.
	Memory = 90 * 24 * time.Hour
	// patience is how long a source must stand by a doubtful price to prove it.
	patience = time.Hour
	// samePercent is how close a price must be to count as the same one again.
	samePercent = 2
	// routinePercent is the largest move that the gate judges without reading other retailers' prices.
	routinePercent = 20
)

// Hold is a price that a source claims, and that waits for review if it is in doubt.
type Hold struct {
	offer.Terms
	// Since is when the source first claimed it.
	Since, SeenAt, StaleAt time.Time
	Source                 offer.Source
	Upload                 int64
	RawHTMLKey             string
	NoHistory              bool
	anomaly.Doubt
}

// WantsMarket reports whether judging an observation takes other retailers' prices.
func (l *Listing) WantsMarket(o *observation.Observation) bool {
	return o.Price.Known && (l.Hold != nil || o.Currency != l.Currency || !anomaly.Within(routinePercent, l.Price.Minor, o.Price.Minor))
}

// gate accepts a claim or holds it.
func (e *Edit) gate(claim Hold) Outcome {
	if e.wasRejected(&claim) {
		return e.heedSoldOut(&claim)
	}
	doubt, returning := e.judge(&claim)
	if held := e.Hold; held != nil && held.isAbout(claim.Currency, claim.Price) {
		if held.Since.Before(claim.Since) {
			claim.Since = held.Since
		}
		// A grave doubt does not end because the price that raised it has gone stale.
		if held.Implausible || held.Steep && !doubt.Exists() {
			doubt = held.Doubt
		}
	}
	if claim.Doubt = doubt; doubt.Exists() && !returning && !e.isProven(&claim) {
		return e.hold(claim)
	}
	held := e.Hold
	outcome := e.release(&claim)
	// A late observation can be the missing step that makes a held price an ordinary move.
	if held != nil && claim.SeenAt.Before(held.SeenAt) && !held.Implausible {
		if doubt, returning := e.judge(held); !doubt.Exists() || returning {
			e.release(held)
		}
	}
	return outcome
}

// judge returns the doubt about a claim, and whether it only goes back to a recently accepted price.
func (e *Edit) judge(claim *Hold) (doubt anomaly.Doubt, returning bool) {
	sameCurrency := claim.Currency == e.Currency
	if !claim.Price.Known || sameCurrency && claim.Price == e.Price {
		return doubt, false
	}
	var buffer [maxSpans + 1]money.Minor
	var recent []money.Minor
	if sameCurrency {
		recent = e.recentPrices(buffer[:0], claim.SeenAt.Add(-Memory))
	}
	window := int(cmp.Or(e.Standing.Run, medianSpans))
	c := anomaly.Case{Currency: claim.Currency, Price: claim.Price.Minor, Recent: recent[max(0, len(recent)-window):], Peers: e.peers(claim)}
	return c.Judge(), slices.Contains(recent, c.Price)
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

// isProven reports whether other retailers, or the source's own persistence, bear a doubtful price out.
func (e *Edit) isProven(claim *Hold) bool {
	persisted := claim.SeenAt.Sub(claim.Since) >= patience && !claim.Steep
	return !claim.Implausible && (persisted || e.peers(claim).Support(claim.Price.Minor))
}

// second releases a held price that another source has seen too, however little that one is trusted.
func (e *Edit) second(o *observation.Observation) Outcome {
	held := e.Hold
	if held == nil || held.Implausible || !held.isAbout(o.Currency, o.Price) || o.At.Before(held.Since) ||
		cmp.Or(o.Witness(), offer.Scrape) == cmp.Or(held.Source, offer.Scrape) {
		return Unchanged
	}
	return e.release(held)
}

func (h *Hold) isAbout(currency money.Currency, price money.Maybe) bool {
	return currency == h.Currency && price.Known && anomaly.Within(samePercent, h.Price.Minor, price.Minor)
}

func (e *Edit) wasRejected(claim *Hold) bool {
	for span := range e.Standing.Rejected.All() {
		if span.Price == claim.Price.Minor && claim.Currency == e.Standing.RejectedIn && claim.SeenAt.Sub(span.Until) < Memory {
			return true
		}
	}
	return false
}

// heedSoldOut takes from a claim whose price is wrong only the news that the listing cannot be bought.
func (e *Edit) heedSoldOut(claim *Hold) Outcome {
	if claim.Availability == offer.InStock || claim.Availability == e.Availability || !e.Price.Known {
		return Unchanged
	}
	terms := e.Terms
	terms.Availability = claim.Availability
	return e.accept(terms, e.SeenAt, e.StaleAt)
}

func (e *Edit) hold(claim Hold) Outcome {
	if e.Hold != nil && !claim.SeenAt.After(e.Hold.SeenAt) {
		return Unchanged
	}
	e.Hold, e.Altered = new(claim), true
	e.Opened = append(e.Opened, e.Hold)
	return Held
}

// release accepts a claim. Unless a newer one is held, that ends the listing's reviews.
func (e *Edit) release(claim *Hold) Outcome {
	e.Forgetful = claim.NoHistory
	outcome := e.accept(claim.Terms, claim.SeenAt, claim.StaleAt)
	if e.Standing.FirstVersion == e.Version && outcome != Unchanged {
		e.Standing.PricedBy = claim.Source
	}
	if claim.Exists() {
		e.Standing.Run = 1
	}
	if e.Hold != nil && !claim.SeenAt.Before(e.Hold.SeenAt) {
		e.Hold, e.Opened, e.Closed, e.Altered = nil, nil, new(claim.Terms), true
	}
	return outcome
}
