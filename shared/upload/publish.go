package upload

import (
	"context"
	"errors"
	"iter"
	"time"

	"lowtide/shared/feed"
)

// handoverTime is how long before its time limit a run leaves the rest of a file to another.
const handoverTime = time.Minute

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
		reading, stop := context.WithCancel(ctx)
		defer stop()
		turns := throttle{store: s.Store}
		for stretch := range s.readAhead(reading, *upload, rows) {
			err := <-stretch.ready
			if err == nil && len(stretch.observations) > 0 {
				err = turns.await(ctx, upload)
			}
			if err == nil {
				err = s.sendStretch(ctx, upload, stretch)
			}
			if !yield(stretch, err) {
				return
			}
		}
		if ctx.Err() != nil {
			yield(nil, ctx.Err())
		}
	}
}

func (s *Service) sendStretch(ctx context.Context, upload *Upload, stretch *Stretch) error {
	for i := range stretch.observations {
		stretch.observations[i].Upload.Index = upload.Published + int64(i)
	}
	upload.Read, upload.Unnamed, upload.RejectBytes = stretch.end.Read, stretch.end.Unnamed, stretch.end.RejectBytes
	upload.Published += int64(len(stretch.observations))
	upload.Changed += stretch.shortcut.Changed
	upload.Unchanged += stretch.shortcut.Unchanged
	return s.Topic.PublishObservations(ctx, stretch.observations)
}
