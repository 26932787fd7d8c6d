package triggers

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"lowtide/functions/trigger"
	"lowtide/shared/bucket"
	"lowtide/shared/upload"
)

// Watch announces the new objects of a bucket.
type Watch struct {
	Bucket *bucket.Bucket
	Prefix string
	List   func(ctx context.Context, prefix string) ([]upload.Object, error)
	// IsWhole has the last word on an object that is about to be announced.
	IsWhole func(key string) bool
	Every   time.Duration
	// Stirred, if there is one, says that it is worth looking sooner.
	Stirred <-chan struct{}
	// Journal is a folder with a file for each event that has been handled, so a restart repeats the rest.
	Journal string
}

const maxRest = 2 * time.Second

// S3 calls a function for each new object: a retailer's one after another, oldest first.
func S3(ctx context.Context, f Function, w Watch) {
	var calls sync.WaitGroup
	defer calls.Wait()
	var busy sync.Map
	handled := map[string]bool{}
	for ctx.Err() == nil {
		var objects []upload.Object
		started := time.Now()
		f.persist(ctx, func() (err error) { objects, err = w.List(ctx, w.Prefix); return err })
		objects = slices.DeleteFunc(objects, func(o upload.Object) bool { return handled[o.Key+o.Sequencer] })
		slices.SortFunc(objects, func(a, b upload.Object) int { return a.At.Compare(b.At) })
		passed := map[string]bool{}
		for _, object := range objects {
			shop, _ := object.Retailer()
			if _, working := busy.Load(shop); working || passed[shop] {
				passed[shop] = true
				continue
			}
			if _, err := os.Stat(w.entry(object)); err == nil {
				handled[object.Key+object.Sequencer] = true
			} else if w.IsWhole(object.Key) {
				busy.Store(shop, true)
				passed[shop] = true
				calls.Go(func() { defer busy.Delete(shop); w.announce(ctx, f, object) })
			}
		}
		w.rest(ctx, time.Since(started))
	}
}

// rest keeps looking at a large folder to a hundredth of a processor.
func (w Watch) rest(ctx context.Context, looked time.Duration) {
	select {
	case <-ctx.Done():
	case <-w.Stirred:
	case <-time.After(max(w.Every, min(100*looked, maxRest))):
	}
}

func (w Watch) entry(object upload.Object) string {
	return filepath.Join(w.Journal, fmt.Sprintf("%x", sha256.Sum256([]byte(object.Key+object.Sequencer))))
}

// announce tries until it succeeds, where Lambda would try three times.
func (w Watch) announce(ctx context.Context, f Function, object upload.Object) {
	event := trigger.ObjectCreated{Source: "aws.s3", DetailType: "Object Created", Time: object.At.UTC().Truncate(time.Second)}
	event.Detail.Bucket.Name = w.Bucket.Name
	detail := &event.Detail.Object
	detail.Key, detail.Sequencer = object.Key, object.Sequencer
	done := f.persist(ctx, func() (err error) {
		if detail.ETag == "" {
			if detail.ETag, detail.Size, err = w.Bucket.Head(ctx, object.Key); err != nil && !errors.Is(err, upload.ErrGone) {
				return err
			}
		}
		payload, err := json.Marshal(event)
		if err != nil {
			return err
		}
		return f.invoke(ctx, payload)
	})
	if !done {
		return
	}
	if err := errors.Join(os.MkdirAll(w.Journal, 0o700), os.WriteFile(w.entry(object), nil, 0o600)); err != nil {
		slog.Error("cannot note that an upload was handled", "key", object.Key, "error", err)
	}
}
