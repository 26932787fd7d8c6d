package upload

import (
	"context"

	"lowtide/shared/feed"
	"lowtide/shared/listing"
	"lowtide/shared/observation"
)

// Most rows of a daily feed repeat a known listing, or move its price a little. In a long feed those
// are applied where they are read, which spares them the trip through Kafka. The pipeline gets the rest.

// Shortcut says which rows of a stretch were applied so.
type Shortcut struct {
	Taken              []bool
	Changed, Unchanged int64
}

// Try applies the row at some place in the stretch to its listing, and reports whether that was
// routine: nothing to match, judge against other shops or hold. If not, the edit must be dropped.
func (s *Shortcut) Try(place int, edit *listing.Edit, row observation.Observation) bool {
	if row.Tidy(); edit.WantsMarket(&row) {
		return false
	}
	switch outcome := edit.Observe(&row); {
	case edit.Details != nil || !edit.Confirmed:
		return false
	case outcome == listing.Changed:
		s.Changed++
	case outcome == listing.Unchanged:
		s.Unchanged++
	default:
		return false
	}
	s.Taken[place] = true
	return true
}

// takeShortcut applies a stretch's routine rows, and leaves it the others.
func (s *Service) takeShortcut(ctx context.Context, upload Upload, stretch *Stretch) error {
	if upload.Terms.Rows <= rowsPerStretch {
		return nil
	}
	shortcut, entries, err := s.Store.ApplyRoutineRows(ctx, upload, stretch.From, stretch.observations)
	if err != nil {
		return err
	}
	s.Relay.Send(ctx, entries)
	if len(shortcut.Taken) != len(stretch.observations) {
		return &feed.Refusal{Code: "interrupted", Message: "an upgrade of Lowtide changed how this file is read while it was being applied; upload it again"}
	}
	rest := stretch.observations[:0]
	for i, taken := range shortcut.Taken {
		if !taken {
			rest = append(rest, stretch.observations[i])
		}
	}
	stretch.observations, stretch.shortcut = rest, shortcut
	return nil
}
