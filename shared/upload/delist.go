package upload

import (
	"context"
	"strconv"
	"time"

	"lowtide/shared/observation"
	"lowtide/shared/offer"
)

// Missing describes the listings that a full feed supplied and no longer holds.
type Missing struct {
	Listings int64     `json:"listings"`
	Of       int64     `json:"of" doc:"How many listings the feed had"`
	At       time.Time `json:"since"`
	Doubt    string    `json:"doubt,omitempty" doc:"Why delisting them is for the operator to decide"`
	Decision Decision  `json:"decision,omitempty"`
	Examples []string  `json:"examples,omitempty" doc:"Some of their SKUs or links, while the upload waits"`
}

// Decision ends a wait for the operator.
type Decision string

// The decisions. Superseded means that a later upload of the feed came first.
const (
	Approved   Decision = "approved"
	Declined   Decision = "declined"
	Superseded Decision = "superseded"
)

// Waits reports whether the operator has yet to decide.
func (m *Missing) Waits() bool { return m != nil && m.Doubt != "" && m.Decision == "" }

// ToDelist is how many listings may be delisted now.
func (m *Missing) ToDelist() int64 {
	if m == nil || m.Doubt != "" && m.Decision != Approved {
		return 0
	}
	return m.Listings
}

// Decide ends an upload's wait, and has the rest done in the background.
func (s *Service) Decide(ctx context.Context, id int64, decision Decision) error {
	if err := s.Store.DecideUpload(ctx, id, decision); err != nil {
		return err
	}
	s.hurry(ctx, id)
	return nil
}

// delist sends the missing listings down the pipeline as if they were further rows. They bear the
// time of the file that lacks them, so anything newer that is known of one stands.
func (s *Service) delist(ctx context.Context, upload Upload) error {
	for from := int64(0); from < upload.Missing.ToDelist(); from += rowsPerStretch {
		items, err := s.Store.Delistings(ctx, upload.ID, from, rowsPerStretch)
		if err != nil {
			return err
		}
		observations := make([]observation.Observation, len(items))
		for i, item := range items {
			index := upload.Published + from + int64(i)
			item.Availability, item.Currency = offer.Delisted, upload.Terms.Shop.Currency()
			observations[i] = observation.Observation{
				Item: item, EventID: upload.eventID("missing-" + strconv.FormatInt(index, 10)), Retailer: upload.Retailer,
				At: upload.Missing.At, Source: offer.Feed, Upload: observation.UploadRow{ID: upload.ID, Row: noRow, Index: index},
			}
		}
		if err := s.Topic.PublishObservations(ctx, observations); err != nil {
			return err
		}
	}
	return s.Store.NoteSent(ctx, upload)
}
