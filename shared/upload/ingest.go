package upload

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"lowtide/shared/feed"
	"lowtide/shared/offer"
)

// Ingest handles a new object. Given the same one again, it goes on where it stopped.
func (s *Service) Ingest(ctx context.Context, object Object) error {
	if errand, is := strings.CutPrefix(object.Key, errands); is {
		return s.run(ctx, errand)
	}
	shop, isFeed := object.Retailer()
	if !isFeed {
		return nil
	}
	id, err := s.Store.OpenUpload(ctx, shop, object, object.Time(time.Now()))
	if err != nil {
		return err
	}
	upload, err := s.Store.Upload(ctx, id)
	if err != nil || upload.State != Reading {
		return err
	}
	return s.resume(ctx, id)
}

// resume does whatever an upload needs next.
func (s *Service) resume(ctx context.Context, id int64) error {
	defer s.keepAlive(ctx, id)()
	upload, err := s.Store.Upload(ctx, id)
	switch {
	case err != nil:
	case upload.State == Reading:
		err = s.read(ctx, upload)
	case upload.State == Applying && !upload.Accounted:
		err = s.resend(ctx, upload)
	case upload.State == Delisting && !upload.Accounted:
		err = s.delist(ctx, upload)
	}
	if refusal, refused := errors.AsType[*feed.Refusal](err); refused {
		return s.close(ctx, upload, Refused, &offer.Fault{Code: refusal.Code, Message: refusal.Message})
	}
	if err != nil {
		return fmt.Errorf("upload %d: %w", id, err)
	}
	return s.finish(ctx, []int64{id})
}

// read checks the file to its end before it publishes a row, so that a broken file changes nothing.
func (s *Service) read(ctx context.Context, upload Upload) error {
	file, size, err := s.download(ctx, upload.Object)
	switch {
	case errors.Is(err, ErrGone):
		return &feed.Refusal{Code: "replaced", Message: ErrGone.Error()}
	case errors.Is(err, ErrTooLarge):
		return &feed.Refusal{Code: "too_large", Message: ErrTooLarge.Error()}
	case err != nil:
		return err
	}
	defer file.Close()
	if upload.Terms == nil {
		if upload, err = s.start(ctx, upload, file, size); err != nil {
			return err
		}
	}
	return s.publish(ctx, upload, feed.Read(file, size, upload.options()))
}

func (s *Service) start(ctx context.Context, upload Upload, file *os.File, size int64) (Upload, error) {
	terms, notes, err := s.termsFor(ctx, upload)
	if err != nil {
		return upload, err
	}
	upload.Terms = &terms
	summary, err := feed.Verify(file, size, upload.options())
	if err != nil {
		return upload, err
	}
	terms.Rows, terms.Full = int64(summary.Rows), terms.Tracked && !summary.Partial
	if err := s.Store.StartUpload(ctx, upload.ID, terms, notes); err != nil {
		return upload, err
	}
	return s.Store.Upload(ctx, upload.ID)
}

// termsFor takes the prices from a folder that is no feed, but lets it delist nothing.
func (s *Service) termsFor(ctx context.Context, upload Upload) (terms Terms, notes Tally, err error) {
	shops, err := s.Store.RetailersByID(ctx, []string{upload.Retailer})
	if err != nil {
		return terms, nil, err
	}
	shop, known := shops[upload.Retailer]
	if !known {
		return terms, nil, &feed.Refusal{Code: "unknown_retailer", Message: fmt.Sprintf("retailer %q is not registered; add it, then upload the file again", upload.Retailer)}
	}
	feeds, err := s.Store.Feeds(ctx, shop.ID)
	if err != nil {
		return terms, nil, err
	}
	terms = Terms{Shop: shop, Mapping: feeds[0].Mapping}
	at := slices.IndexFunc(feeds, func(f Feed) bool { return f.Name == upload.Object.Feed() })
	if at < 0 {
		notes.Add(Problem{Warning: true, Fault: *offer.Faultf("unknown_feed",
			"the folder %.80q is not a feed, so nothing was delisted; add the feed, or put the file in %s", upload.Object.Feed(), feeds[0].Folder())})
		return terms, notes, nil
	}
	if terms.Tracked = !feeds[at].Partial; feeds[at].Mapping != nil {
		terms.Mapping = feeds[at].Mapping
	}
	return terms, nil, nil
}

func (s *Service) download(ctx context.Context, object Object) (*os.File, int64, error) {
	file, err := ScratchFile()
	if err != nil {
		return nil, 0, err
	}
	size, err := s.Files.Download(ctx, object, file)
	if err != nil {
		return nil, 0, errors.Join(err, file.Close())
	}
	return file, size, nil
}

// ScratchFile returns a file that has no name, and so cannot outlive a killed run.
func ScratchFile() (*os.File, error) {
	file, err := os.CreateTemp("", "lowtide-feed-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
