package pipeline

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"lowtide/shared/deadletter"
	"lowtide/shared/observation"
	"lowtide/shared/offer"
	"lowtide/shared/parallel"
)

// leastToHalve is the size from which a batch is worth two transactions.
const leastToHalve = 2000

// event is a record with what was read from it, or why nothing can be.
type event struct {
	observation.Observation
	record *deadletter.Record
	fault  *offer.Fault
	// page is worked out when it is first needed, which for an event with a SKU is seldom.
	page offer.Page
}

func (e *event) skuKey() SKUKey { return SKUKey{e.Retailer, e.SKU} }

func (e *event) pageKey() PageKey {
	if e.page == 0 {
		e.page = offer.PageOf(e.URL)
	}
	return PageKey{e.Retailer, e.page}
}

func decode(records []deadletter.Record, now time.Time) ([]*event, error) {
	read, events := make([]event, len(records)), make([]*event, len(records))
	for i := range records {
		read[i].record, events[i] = &records[i], &read[i]
	}
	return events, parallel.Each(events, func(e *event) { e.read(now) })
}

func (e *event) read(now time.Time) {
	if e.fault = e.Decode(e.record.Value); e.fault == nil {
		e.fault = e.SettleTime(e.record.Stamped, now)
	}
	if e.SKU == "" {
		e.page = offer.PageOf(e.URL)
	}
}

// halve cuts a large batch in two with no listing in both, so that PostgreSQL can work on one half
// while the function works on the other. A listing's events keep their order.
func halve(events []*event) [][]*event {
	if len(events) < leastToHalve || !separable(events) {
		return [][]*event{events}
	}
	sample := make([]*event, 101)
	for i := range sample {
		sample[i] = events[i*len(events)/len(sample)]
	}
	slices.SortFunc(sample, byListing)
	halves := make([][]*event, 2)
	for _, e := range events {
		half := 0
		if byListing(e, sample[len(sample)/2]) >= 0 {
			half = 1
		}
		halves[half] = append(halves[half], e)
	}
	return halves
}

// separable reports whether the events name their listings in one way. A SKU and a page can name the
// same one, and the rows of an upload would only wait for each other's count.
func separable(events []*event) bool {
	var bySKU, byPage bool
	for _, e := range events {
		if e.Upload.ID != 0 {
			return false
		}
		if e.fault == nil {
			bySKU, byPage = bySKU || e.SKU != "", byPage || e.SKU == ""
		}
	}
	return !bySKU || !byPage
}

func byListing(a, b *event) int {
	if a.Retailer != b.Retailer {
		return strings.Compare(a.Retailer, b.Retailer)
	}
	return cmp.Or(strings.Compare(a.SKU, b.SKU), cmp.Compare(a.page, b.page))
}
