package pipeline

import (
	"time"

	"lowtide/shared/deadletter"
	"lowtide/shared/observation"
	"lowtide/shared/offer"
	"lowtide/shared/parallel"
)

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
