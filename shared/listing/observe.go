package listing

import (
	"cmp"
	"time"

	"github.com/cespare/xxhash/v2"

	"lowtide/shared/change"
	"lowtide/shared/money"
	"lowtide/shared/observation"
	"lowtide/shared/offer"
)

// Edit is a listing in the course of a batch, with what must be written for it.
type Edit struct {
	Listing
	// Changes are the accepted ones, oldest first. They lack IDs while the listing does.
	Changes []change.Change
	// URL and Details are set when they differ from the stored ones.
	URL     string
	Details *offer.Details
	// Confirmed means that only times and the upload moved; Altered, that more did.
	Confirmed, Altered bool
	// Forgetful means that the source's terms allow no earlier price to be kept.
	Forgetful bool
	// Left are the products that it was moved out of.
	Left []int64
	// Market is the product's listings, if the price is to be judged against them.
	Market Market
	// Closed are the accepted terms that ended its reviews; Opened are the holds that came after.
	Closed *offer.Terms
	Opened []*Hold
}

// Observe applies an observation. Applying it again, at any later point, changes nothing.
func (e *Edit) Observe(o *observation.Observation) Outcome {
	e.Forgetful = o.NoHistory
	e.identify(o)
	seconded := e.second(o)
	return cmp.Or(seconded, e.apply(o))
}

func (e *Edit) apply(o *observation.Observation) Outcome {
	terms := e.Terms
	repeats := o.Source == e.Source && o.At.Equal(e.StatedAt) && o.At.Before(e.SeenAt)
	states := o.Source != "" && !repeats && e.yieldsTo(o, e.StatedAt)
	if states {
		e.describe(o)
		terms = stated(terms, o)
	}
	prices := e.yieldsTo(o, e.SeenAt)
	if prices {
		terms = priced(terms, o)
	}
	if !states && !prices || e.losesTie(o, terms) {
		return Unchanged
	}
	if terms.Currency != o.Currency {
		terms.Shipping = e.Shipping
	}
	if states {
		freshFor := o.StaleAt().Sub(o.At)
		e.Altered = e.Altered || e.Source != o.Source || e.Standing.FreshFor != freshFor
		e.Source, e.StatedAt, e.Standing.FreshFor, e.Confirmed = o.Source, o.At, freshFor, true
	}
	if !prices {
		return e.accept(terms.Completed(), e.SeenAt, e.StaleAt)
	}
	return e.gate(Hold{
		Terms: terms.Completed(), Since: o.At, SeenAt: o.At, StaleAt: o.StaleAt(),
		Source: o.Witness(), Upload: o.Upload.ID, RawHTMLKey: o.RawHTMLKey, NoHistory: o.NoHistory,
	})
}

// identify records what holds whichever observation is newest.
func (e *Edit) identify(o *observation.Observation) {
	if e.SKU == "" && o.SKU != "" {
		e.SKU, e.Altered = o.SKU, true
	}
	if e.LinkDigest == 0 {
		e.link(o.URL)
	}
	if e.Digest == 0 {
		e.describe(o)
	}
	if o.Upload.ID > e.Upload {
		e.Upload, e.Confirmed = o.Upload.ID, true
	}
}

// yieldsTo reports whether an observation outranks what the listing learnt at a time. Freshness is
// judged between the two observations, not by the clock, so that either order gives one result.
func (e *Edit) yieldsTo(o *observation.Observation, since time.Time) bool {
	theirs, ours := o.Source.Trust(), e.Source.Trust()
	switch {
	case theirs == 0 || ours == 0 || theirs == ours:
		return !o.At.Before(since)
	case theirs > ours:
		return o.StaleAt().After(since)
	default:
		return !o.At.Before(since) && !o.At.Before(e.StatedAt.Add(e.Standing.FreshFor))
	}
}

// losesTie settles two claims for one instant by their terms, the dearer winning, whichever came first.
func (e *Edit) losesTie(o *observation.Observation, terms offer.Terms) bool {
	if !o.At.Equal(e.SeenAt) || o.Source != "" && o.Source != e.Source {
		return false
	}
	return cmp.Or(
		cmp.Compare(terms.Price.Minor, e.Price.Minor),
		cmp.Compare(terms.Currency, e.Currency),
		cmp.Compare(terms.Shipping.Minor, e.Shipping.Minor),
		cmp.Compare(terms.Availability, e.Availability),
		cmp.Compare(terms.Condition, e.Condition),
	) <= 0
}

func (e *Edit) describe(o *observation.Observation) {
	e.link(o.URL)
	if o.Title == "" && (e.Digest != 0 || o.GTIN == "" && o.MPN == "") {
		return
	}
	if digest := o.Digest(); digest != e.Digest {
		e.Digest, e.Details, e.Altered = digest, &o.Details, true
	}
}

func (e *Edit) link(address string) {
	if digest := int64(xxhash.Sum64String(address)); address != "" && digest != e.LinkDigest {
		e.LinkDigest, e.URL, e.Page, e.Altered = digest, address, offer.PageOf(address), true
	}
}

// stated takes over all but the price. A row with a title is a whole statement, so its silence on
// shipping means unknown; one with only a SKU and a price leaves the rest.
func stated(terms offer.Terms, o *observation.Observation) offer.Terms {
	if terms.Availability == offer.Delisted {
		terms.Availability = offer.InStock
	}
	terms.Availability = cmp.Or(o.Availability, terms.Availability)
	terms.Condition = cmp.Or(o.Condition, terms.Condition)
	if o.Shipping.Known || o.Title != "" {
		terms.Shipping = o.Shipping
	}
	return terms
}

// priced takes over the price. A listing that sells out or is delisted keeps its last one.
func priced(terms offer.Terms, o *observation.Observation) offer.Terms {
	if o.Source == "" {
		// A listing that is hidden only for want of a price comes back with one.
		if !terms.Price.Known && terms.Availability == offer.Delisted {
			terms.Availability = ""
		}
		terms.Availability = cmp.Or(o.Availability, terms.Availability)
		terms.Condition = cmp.Or(o.Condition, terms.Condition)
	}
	switch {
	case o.Availability == offer.QuoteOnly:
		terms.Price, terms.Currency = money.Maybe{}, o.Currency
	case o.Price.Known:
		if o.Shipping.Known || terms.Currency != o.Currency {
			terms.Shipping = o.Shipping
		}
		terms.Price, terms.Currency = o.Price, o.Currency
	default:
		terms.Currency = cmp.Or(terms.Currency, o.Currency)
	}
	return terms
}

// accept makes terms current, and records the change if they are one.
func (e *Edit) accept(terms offer.Terms, seenAt, staleAt time.Time) Outcome {
	previous := e.Terms
	if terms.Currency != previous.Currency || e.Forgetful {
		e.Trail, e.Standing.Run = nil, 0
	} else if previous.Price.Known && terms.Price != previous.Price {
		e.Trail = e.Trail.With(e.spanUntil(seenAt))
	}
	// A more trusted observation can be older than the one it replaces; history still runs forward.
	changedAt := later(seenAt, e.SeenAt)
	e.Terms, e.SeenAt, e.StaleAt, e.Standing.NoHistory, e.Confirmed = terms, seenAt, staleAt, e.Forgetful, true
	if terms == previous {
		return Unchanged
	}
	e.Version++
	e.Altered = true
	if terms.Price != previous.Price || terms.Currency != previous.Currency {
		e.Standing.begin(seenAt, e.Version)
	}
	e.Changes = append(e.Changes, change.Change{Version: e.Version, Terms: terms, Previous: previous, ObservedAt: changedAt, NoHistory: e.Forgetful})
	if e.Version == 1 {
		return Added
	}
	return Changed
}

// spanUntil is the current price's span, given that another follows it at a time.
func (e *Edit) spanUntil(next time.Time) Span {
	lapse := max(0, next.Sub(e.StaleAt))
	return Span{Price: e.Price.Minor, Until: next.Add(-lapse), Lapse: lapse}
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
