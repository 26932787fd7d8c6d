package upload

import (
	"context"

	"lowtide/shared/listing"
	"lowtide/shared/observation"
)

// Most rows of a daily feed say what their listings already know. Those are confirmed where they are
// read, which spares them the trip through Kafka. The rest go to the pipeline.

// probeEvery is how many stretches go by between tries, once a try has found few such rows.
const probeEvery = 10

// Confirms applies a row to a listing, and reports whether that only moved its times. If not, the
// edit must be dropped.
func Confirms(edit *listing.Edit, row observation.Observation) bool {
	row.Tidy()
	return edit.Price == row.Price && !edit.WantsMarket(&row) && edit.Observe(&row) == listing.Unchanged && edit.Confirmed && !edit.Altered
}

// sendStretch confirms what it can of a stretch, and publishes the rest.
func (s *Service) sendStretch(ctx context.Context, upload *Upload, stretch *Stretch) error {
	rest := stretch.observations
	if upload.Terms.Rows > rowsPerStretch {
		pays := !upload.busy || stretch.From%(probeEvery*rowsPerStretch) == 0
		confirmed, entries, err := s.Store.ConfirmRows(ctx, *upload, stretch.From, rest, pays)
		if err != nil {
			return err
		}
		s.Relay.Send(ctx, entries)
		rest = rest[:0]
		for i := range stretch.observations {
			if !confirmed[i] {
				rest = append(rest, stretch.observations[i])
			}
		}
	}
	for i := range rest {
		rest[i].Upload.Index = upload.Published + int64(i)
	}
	confirmed := len(stretch.observations) - len(rest)
	upload.Published, upload.Confirmed = upload.Published+int64(len(rest)), upload.Confirmed+int64(confirmed)
	upload.busy = 2*confirmed < len(rest)
	return s.Topic.PublishObservations(ctx, rest)
}
