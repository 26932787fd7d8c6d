// Package observation is what a source saw of a listing at one time, and its form on raw-price-events.
package observation

import (
	"cmp"
	"time"

	"lowtide/shared/offer"
)

// Observation is what a source saw of a listing at one time.
type Observation struct {
	offer.Item
	// EventID is the same each time that this observation is sent.
	EventID  string
	Retailer string
	At       time.Time
	Source   offer.Source
	// AnnouncedBy is the source that gave notice of a price, which an event with no Source puts into force.
	AnnouncedBy offer.Source
	// FreshFor is how long the observation holds; zero means offer.DefaultFreshFor.
	FreshFor   time.Duration
	RawHTMLKey string
	// NoHistory means that the source's terms allow only the present price to be kept.
	NoHistory bool
	Upload    UploadRow
}

// UploadRow ties an observation to the upload that it came in. It is zero for other observations.
type UploadRow struct {
	ID int64 `json:"id"`
	// Row is the row as the retailer sees it.
	Row int `json:"row"`
	// Index counts the upload's published rows from 0 with no gap, so that progress is a range.
	Index int64 `json:"index"`
}

// Witness is the source on whose word the price rests.
func (o *Observation) Witness() offer.Source { return cmp.Or(o.Source, o.AnnouncedBy) }

// StaleAt is when the observation stops vouching for its offer.
func (o *Observation) StaleAt() time.Time {
	if o.FreshFor == 0 {
		return o.At.Add(offer.DefaultFreshFor)
	}
	return o.At.Add(o.FreshFor)
}

// MaxLead is how far ahead a producer's clock may be.
const MaxLead = 5 * time.Minute

var earliest = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// SettleTime keeps a wrong clock from pinning a price: a time slightly ahead becomes the time of
// arrival, which is the broker's stamp and so the same on every delivery, and one far ahead is a fault.
func (o *Observation) SettleTime(stamped, now time.Time) *offer.Fault {
	if o.At.Before(earliest) {
		return offer.Faultf("invalid_time", "scraped_at %s is before the year 2000", o.At.Format(time.RFC3339))
	}
	if o.At.Sub(now) > MaxLead {
		return offer.Faultf("time_ahead", "scraped_at %s is more than 5 minutes ahead; check the producer's clock", o.At.Format(time.RFC3339))
	}
	arrival := stamped
	if stamped.After(now) || o.At.Sub(stamped) > MaxLead {
		arrival = now.Truncate(time.Millisecond)
	}
	if lead := o.At.Sub(arrival); lead >= time.Millisecond {
		// Stamps are whole milliseconds; the microseconds keep the order of those that share one.
		o.At = arrival.Add(lead * 999 / MaxLead * time.Microsecond).UTC()
	}
	return nil
}
