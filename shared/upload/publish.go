package upload

import (
	"context"
	"errors"
	"iter"
	"strconv"
	"time"

	"lowtide/shared/feed"
	"lowtide/shared/observation"
	"lowtide/shared/offer"
)

const (
	rowsPerStretch = 5000
	// handoverTime is how long before its time limit a run leaves the rest of a file to another.
	handoverTime = time.Minute
)

// Stretch is what the rows between two checkpoints leave in the store.
type Stretch struct {
	// From is the number of rows before it.
	From     int64
	Problems Tally
	Rejects  Rejects
	Roll     Roll
	Sales    Sales

	observations []observation.Observation
}

// publish sends on the rows after the upload's checkpoint. A row has the same ID and time on every run.
func (s *Service) publish(ctx context.Context, upload Upload, rows iter.Seq2[*feed.Row, error]) error {
	for stretch, err := range s.sendStretches(ctx, &upload, rows) {
		if err != nil {
			return err
		}
		if upload.Read == upload.Terms.Rows {
			upload.State = Applying
		}
		if saved, err := s.Store.SaveStretch(ctx, upload, stretch); !saved || upload.State != Reading {
			return err
		}
		if deadline, limited := ctx.Deadline(); limited && time.Until(deadline) < handoverTime {
			return s.send(ctx, resumeErrand, upload.ID)
		}
	}
	return nil
}

// resend publishes a file's rows again, in case Kafka lost some. The pipeline skips those that it has had.
func (s *Service) resend(ctx context.Context, upload Upload) error {
	file, size, err := s.download(ctx, upload.Object)
	if errors.Is(err, ErrGone) {
		return s.Store.NoteSent(ctx, upload)
	} else if err != nil {
		return err
	}
	defer file.Close()
	upload.Checkpoint = Checkpoint{}
	for _, err := range s.sendStretches(ctx, &upload, feed.Read(file, size, upload.options())) {
		if err != nil {
			return err
		}
	}
	return s.Store.NoteSent(ctx, upload)
}

// sendStretches moves the upload's checkpoint on, and yields each stretch once it is sent.
func (s *Service) sendStretches(ctx context.Context, upload *Upload, rows iter.Seq2[*feed.Row, error]) iter.Seq2[*Stretch, error] {
	return func(yield func(*Stretch, error) bool) {
		stretch, skip := &Stretch{From: upload.Read}, upload.Read
		for row, err := range rows {
			if err != nil {
				yield(nil, err)
				return
			}
			if skip--; skip >= 0 {
				continue
			}
			if upload.take(row, stretch); upload.Read%rowsPerStretch != 0 && upload.Read != upload.Terms.Rows {
				continue
			}
			if !yield(stretch, s.sendStretch(ctx, upload, stretch)) {
				return
			}
			*stretch = Stretch{From: upload.Read, observations: stretch.observations[:0]}
		}
	}
}

func (u *Upload) take(row *feed.Row, stretch *Stretch) {
	u.Read++
	for problem := range Problems(row) {
		stretch.Problems.Add(problem)
	}
	if u.Terms.Tracked && !stretch.Roll.add(row) {
		u.Unnamed++
	}
	if row.Rejected == nil {
		stretch.observations = append(stretch.observations, u.observe(row))
		stretch.Sales.add(&row.Item)
	} else if u.RejectBytes < MaxRejectBytes {
		u.RejectBytes += stretch.Rejects.AddRow(row, u.RejectBytes == 0)
	}
}

func (u *Upload) observe(row *feed.Row) observation.Observation {
	return observation.Observation{
		Item:     row.Item,
		EventID:  u.eventID(strconv.Itoa(row.Number)),
		Retailer: u.Retailer,
		At:       u.At,
		Source:   offer.Feed,
		Upload:   observation.UploadRow{ID: u.ID, Row: row.Number},
	}
}

func (u *Upload) eventID(part string) string {
	return "upload-" + strconv.FormatInt(u.ID, 10) + "-" + part
}
