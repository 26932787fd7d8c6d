package upload

import (
	"context"
	"errors"
	"io"
	"strings"
	"time"

	"lowtide/shared/feed"
	"lowtide/shared/offer"
)

const (
	// Checks is the bucket's prefix for files that are only tried. Nothing watches it.
	Checks = "checks/"
	// MaxCheckBytes is about what a web request has the time to read.
	MaxCheckBytes = 100 << 20
	// PreviewsShown is how many offers a dry run lists.
	PreviewsShown = 20
)

// DryRun is what an upload would make of a file, as far as the file itself tells.
type DryRun struct {
	feed.Summary
	Accepted, Rejected int
	First              []offer.Preview
	Problems, Warnings Tally
}

// Try checks a file to its end first, as an upload does. It fails with a *feed.Refusal if an upload would.
func Try(ctx context.Context, file io.ReaderAt, size int64, options feed.Options) (run DryRun, err error) {
	file = patientFile{ctx, file}
	if run.Summary, err = feed.Verify(file, size, options); err != nil {
		return run, errors.Join(ctx.Err(), err)
	}
	for row, err := range feed.Read(file, size, options) {
		if err != nil {
			return run, errors.Join(ctx.Err(), err)
		}
		tally := &run.Problems
		if row.Rejected == nil {
			if tally, run.Accepted = &run.Warnings, run.Accepted+1; run.Accepted <= PreviewsShown {
				run.First = append(run.First, row.Item.Preview())
			}
		}
		for problem := range Problems(row) {
			tally.Add(problem)
		}
	}
	run.Rejected = run.Rows - run.Accepted
	return run, nil
}

// patientFile cannot be read once its context has ended.
type patientFile struct {
	ctx context.Context
	io.ReaderAt
}

func (f patientFile) ReadAt(to []byte, at int64) (int, error) {
	if err := f.ctx.Err(); err != nil {
		return 0, err
	}
	return f.ReaderAt.ReadAt(to, at)
}

// CheckKey is where a file goes to be tried, in place of the key that would upload it.
func CheckKey(key string) string { return Checks + strings.TrimPrefix(key, Incoming) }

// Try reads an object under Checks with the settings of its retailer's feed, and deletes it.
func (s *Service) Try(ctx context.Context, retailer string, object Object) (DryRun, error) {
	upload := Upload{Retailer: retailer, Object: object, At: time.Now()}
	terms, _, err := s.termsFor(ctx, upload)
	if err != nil {
		return DryRun{}, err
	}
	file, size, err := s.download(ctx, object)
	if err != nil {
		return DryRun{}, err
	}
	defer file.Close()
	if err := s.Files.Delete(ctx, object.Key); err != nil {
		return DryRun{}, err
	}
	upload.Terms = &terms
	return Try(ctx, file, size, upload.options())
}
