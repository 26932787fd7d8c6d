package upload

import (
	"context"
	"iter"
	"strconv"

	"lowtide/shared/feed"
	"lowtide/shared/observation"
	"lowtide/shared/offer"
)

const rowsPerCheckpoint = 5000

// publish sends on the rows after the upload's checkpoint. A row has the same ID and time on every run.
func (s *Service) publish(ctx context.Context, upload Upload, rows iter.Seq2[*feed.Row, error]) error {
	var observations []observation.Observation
	var problems []Problem
	flush := func() error {
		if err := s.Topic.PublishObservations(ctx, observations); err != nil {
			return err
		}
		err := s.Store.SaveCheckpoint(ctx, upload, problems)
		observations, problems = observations[:0], problems[:0]
		return err
	}
	skip := upload.Read
	for row, err := range rows {
		if err != nil {
			return err
		}
		if skip--; skip >= 0 {
			continue
		}
		if row.Rejected != nil {
			problems = append(problems, Problem{Row: row.Number, Fault: *row.Rejected})
		} else {
			observations = append(observations, upload.observe(row))
			upload.Published++
		}
		if upload.Read++; upload.Read%rowsPerCheckpoint == 0 {
			if err := flush(); err != nil {
				return err
			}
		}
	}
	upload.State = Applying
	return flush()
}

func (u *Upload) observe(row *feed.Row) observation.Observation {
	return observation.Observation{
		Item:     row.Item,
		EventID:  "upload-" + strconv.FormatInt(u.ID, 10) + "-" + strconv.Itoa(row.Number),
		Retailer: u.Retailer,
		At:       u.At,
		Source:   offer.Feed,
		Upload:   observation.UploadRow{ID: u.ID, Row: row.Number, Index: u.Published},
	}
}
