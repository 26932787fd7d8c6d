package upload

import (
	"context"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The kinds of errand.
const (
	resumeErrand = "upload"
	fetchErrand  = "fetch"
)

const (
	// Patience is how long an upload can go without a sign of life before it is handed to another run.
	Patience = 15 * time.Second
	// sweepHorizon keeps a first sweep of an old bucket from replaying its past.
	sweepHorizon = 7 * 24 * time.Hour
)

// send has the ingest function do an errand. Its file is new each time, and so is announced.
func (s *Service) send(ctx context.Context, kind string, ids ...int64) error {
	for _, id := range ids {
		if err := s.Files.Put(ctx, errands+kind+"-"+strconv.FormatInt(id, 10), "text/plain", []byte(time.Now().String())); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) run(ctx context.Context, errand string) error {
	kind, number, _ := strings.Cut(errand, "-")
	id, _ := strconv.ParseInt(number, 10, 64)
	var err error
	switch kind {
	case resumeErrand:
		err = s.resume(ctx, id)
	case fetchErrand:
		err = s.fetch(ctx, id)
	}
	// The keeper sends the errand again, after a pause that grows.
	if err != nil && ctx.Err() == nil {
		slog.WarnContext(ctx, "an errand failed, and will be tried again", "errand", errand, "error", err)
	}
	return ctx.Err()
}

// hurry spares an upload the wait for the keeper.
func (s *Service) hurry(ctx context.Context, id int64) {
	if err := s.send(ctx, resumeErrand, id); err != nil {
		slog.WarnContext(ctx, "an upload will go on later", "upload", id, "error", err)
	}
}

// keepAlive tells the keeper that a run is seeing to an upload, until stop is called.
func (s *Service) keepAlive(ctx context.Context, id int64) (stop func()) {
	ctx, stop = context.WithCancel(ctx)
	go func() {
		for beats := time.Tick(Patience / 3); ; {
			select {
			case <-ctx.Done():
				return
			case <-beats:
				_ = s.Store.Postpone(ctx, id, Patience) // At worst a second run starts, which is harmless.
			}
		}
	}()
	return stop
}

// Revive hands the uploads whose run has died to new ones.
func (s *Service) Revive(ctx context.Context) error {
	stalled, err := s.Store.ClaimStalledUploads(ctx)
	if err != nil {
		return err
	}
	return s.send(ctx, resumeErrand, stalled...)
}

// StartFetches starts those that are due.
func (s *Service) StartFetches(ctx context.Context) error {
	due, err := s.Store.ClaimDueFetches(ctx)
	if err != nil {
		return err
	}
	return s.send(ctx, fetchErrand, due...)
}

// Sweep starts an upload for each file that was stored before a time and never announced.
func (s *Service) Sweep(ctx context.Context, before time.Time) error {
	objects, err := s.Files.List(ctx, Incoming)
	if err != nil {
		return err
	}
	objects = slices.DeleteFunc(objects, func(o Object) bool {
		_, isFeed := o.Retailer()
		return !isFeed || o.At.After(before) || time.Since(o.At) > sweepHorizon
	})
	if objects, err = s.Store.UnseenObjects(ctx, objects); err != nil {
		return err
	}
	for _, object := range objects {
		shop, _ := object.Retailer()
		object.Sequencer = ""
		id, err := s.Store.OpenUpload(ctx, shop, object, object.At.Truncate(time.Millisecond))
		if err != nil {
			return err
		}
		s.hurry(ctx, id)
	}
	return nil
}
