package upload

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"lowtide/shared/feed"
	"lowtide/shared/observation"
	"lowtide/shared/offer"
	"lowtide/shared/retailer"
)

// ErrGone means that an object was replaced or deleted before it could be read.
var ErrGone = errors.New("the file was replaced or removed before it was read")

// Store keeps uploads.
type Store interface {
	RetailersByID(ctx context.Context, ids []string) (map[string]retailer.Retailer, error)
	// OpenUpload returns the object's upload, creating it the first time.
	OpenUpload(ctx context.Context, retailer string, object Object, at time.Time) (Upload, error)
	// StartUpload records how many rows a file that has passed its check holds.
	StartUpload(ctx context.Context, id, rows int64) error
	// SaveCheckpoint also records the upload's state, and the problems since the last checkpoint.
	SaveCheckpoint(ctx context.Context, upload Upload, problems []Problem) error
	CompleteUploads(ctx context.Context, among []int64) ([]int64, error)
	Report(ctx context.Context, id int64) (Report, error)
	CloseUpload(ctx context.Context, id int64, state State, refusal *offer.Fault) error
}

// Service reads uploads into the pipeline and reports on them.
type Service struct {
	Store Store
	Files interface {
		// Download fails with ErrGone if the bucket no longer has that version.
		Download(ctx context.Context, object Object, to io.Writer) (int64, error)
		Put(ctx context.Context, key, contentType string, body []byte) error
	}
	Topic interface {
		PublishObservations(ctx context.Context, observations []observation.Observation) error
	}
}

// Ingest publishes an uploaded file's rows. Given the same object again, it goes on where it stopped.
func (s *Service) Ingest(ctx context.Context, object Object) error {
	shop, isFeed := object.Retailer()
	if !isFeed {
		return nil
	}
	upload, err := s.Store.OpenUpload(ctx, shop, object, object.Time(time.Now()))
	if err != nil {
		return err
	}
	if upload.State == Reading {
		err = s.read(ctx, upload, object)
	}
	if refusal, refused := errors.AsType[*feed.Refusal](err); refused {
		return s.close(ctx, upload.ID, Refused, &offer.Fault{Code: refusal.Code, Message: refusal.Message})
	}
	if err != nil {
		return fmt.Errorf("ingest %s: %w", object.Key, err)
	}
	return s.Finish(ctx, []int64{upload.ID})
}

// read checks the file to its end before it publishes a row, so that a broken file changes nothing.
func (s *Service) read(ctx context.Context, upload Upload, object Object) error {
	shops, err := s.Store.RetailersByID(ctx, []string{upload.Retailer})
	if err != nil {
		return err
	}
	shop, known := shops[upload.Retailer]
	if !known {
		return &feed.Refusal{Code: "unknown_retailer", Message: fmt.Sprintf("retailer %q is not registered; add it, then upload the file again", upload.Retailer)}
	}
	file, size, err := s.download(ctx, object)
	if err != nil {
		return err
	}
	defer file.Close()
	options := feed.Options{Retailer: shop, Now: upload.At}
	summary, err := feed.Verify(file, size, options)
	if err != nil {
		return err
	}
	if err := s.Store.StartUpload(ctx, upload.ID, int64(summary.Rows)); err != nil {
		return err
	}
	return s.publish(ctx, upload, feed.Read(file, size, options))
}

// download copies the object to a file that has no name, and so cannot outlive a killed run.
func (s *Service) download(ctx context.Context, object Object) (*os.File, int64, error) {
	file, err := os.CreateTemp("", "lowtide-feed-")
	if err != nil {
		return nil, 0, err
	}
	var size int64
	if err = os.Remove(file.Name()); err == nil {
		size, err = s.Files.Download(ctx, object, file)
	}
	if errors.Is(err, ErrGone) {
		err = &feed.Refusal{Code: "replaced", Message: ErrGone.Error()}
	}
	if err != nil {
		return nil, 0, errors.Join(err, file.Close())
	}
	return file, size, nil
}
