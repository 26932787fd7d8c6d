package listing

import (
	"maps"
	"slices"
	"time"

	"lowtide/shared/anomaly"
	"lowtide/shared/change"
	"lowtide/shared/money"
	"lowtide/shared/offer"
)

// Market is a product's listings as they were stored.
type Market []Listing

// Markets groups listings by product.
func Markets(stored []Edit) map[int64]Market {
	markets := map[int64]Market{}
	for i := range stored {
		markets[stored[i].ProductID] = append(markets[stored[i].ProductID], stored[i].Listing)
	}
	return markets
}

// peers returns the lowest that each other retailer asks, on the same footing as a claim and at its time.
func (e *Edit) peers(claim *Hold) anomaly.Peers {
	if len(e.Market) == 0 {
		return nil
	}
	lower := func(lowest money.Minor, terms offer.Terms, staleAt time.Time) money.Minor {
		if terms.Price.Known && terms.Currency == claim.Currency && terms.Condition == claim.Condition &&
			terms.Availability != offer.Delisted && staleAt.After(claim.SeenAt) && (lowest == 0 || terms.Price.Minor < lowest) {
			return terms.Price.Minor
		}
		return lowest
	}
	byRetailer := map[string]anomaly.Peer{}
	for i := range e.Market {
		other := &e.Market[i]
		peer := byRetailer[other.Retailer]
		peer.Accepted = lower(peer.Accepted, other.Terms, other.StaleAt)
		if held := other.Hold; held != nil && !held.Implausible {
			peer.Held = lower(peer.Held, held.Terms, held.StaleAt)
		}
		byRetailer[other.Retailer] = peer
	}
	delete(byRetailer, e.Retailer)
	return slices.Collect(maps.Values(byRetailer))
}

// Suspicion returns the current price as a hold, if the market now casts doubt on it. That is what
// the gate cannot see: a small step too far, or a wrong price that came before any other retailer's.
func (e *Edit) Suspicion() *Hold {
	if !e.Price.Known || e.Availability == offer.Delisted || e.Standing.Run == 1 {
		return nil
	}
	claim := &Hold{
		Terms: e.Terms, Since: e.Standing.Since, SeenAt: e.SeenAt, StaleAt: e.StaleAt,
		Source: e.Standing.PricedBy, Upload: e.Upload, NoHistory: e.Standing.NoHistory,
	}
	c := anomaly.Case{Currency: e.Currency, Price: e.Price.Minor, Peers: e.peers(claim)}
	earlier := Listing{Trail: e.Trail}
	if c.Recent = earlier.recentPrices(nil, claim.Since.Add(-Memory)); slices.Contains(c.Recent, c.Price) {
		return nil
	}
	if claim.Doubt = c.AgainstPeers(); !claim.Exists() {
		return nil
	}
	if claim.Implausible = c.Judge().Implausible; e.isProven(claim) {
		return nil
	}
	return claim
}

// Audit holds a listing against its market: it releases a price that other retailers have since
// borne out, and withdraws one that they put in doubt.
func (e *Edit) Audit(now time.Time) {
	if e.Hold != nil {
		if e.isProven(e.Hold) {
			e.release(e.Hold)
		}
	} else if suspect := e.Suspicion(); suspect != nil {
		e.withdraw(now)
		e.hold(*suspect)
	}
}

// withdraw takes back the current price as if it had never been accepted. With no earlier one to
// show, the listing leaves comparisons.
func (e *Edit) withdraw(now time.Time) {
	withdrawn := change.Change{Kind: change.Withdrawn, Previous: e.Terms, ObservedAt: now, NoHistory: e.Standing.NoHistory}
	for version := e.Standing.FirstVersion; version <= e.Version; version++ {
		withdrawn.Withdraws = append(withdrawn.Withdraws, version)
	}
	if spans := slices.Collect(e.Trail.All()); len(spans) > 0 {
		e.Price, e.Trail = money.Some(spans[len(spans)-1].Price), TrailOf(spans[:len(spans)-1])
	} else {
		e.Price, e.Availability = money.Maybe{}, offer.Delisted
	}
	e.Version++
	// The restored price has stood before, so it is not audited in its turn.
	e.SeenAt = e.Standing.Since.Add(-time.Millisecond)
	e.Standing.FirstVersion, e.Standing.Run, e.Altered = e.Version, 1, true
	withdrawn.Version, withdrawn.Terms = e.Version, e.Terms
	e.Changes = append(e.Changes, withdrawn)
}
