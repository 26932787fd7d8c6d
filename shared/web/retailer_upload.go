package web

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"
	"time"

	"lowtide/shared/feed"
	"lowtide/shared/problem"
	"lowtide/shared/upload"
)

// checkPatience ends a dry run before the gateway would.
const checkPatience = 22 * time.Second

var errTooLargeToCheck = problem.Invalid.Errorf("this file is too large for a dry run here; try its first rows, or run `lowtide feed check` on your own computer")

type uploadsPage struct {
	Feeds   []upload.Feed
	Reports []upload.Report
}

// uploads is the one page whose script may reach the bucket.
func (s *Site) uploads(v *visit) (*page, error) {
	feeds, feedsErr := s.Postgres.Feeds(v.ctx, v.Retailer)
	reports, reportsErr := s.Postgres.Reports(v.ctx, v.Retailer, "", rowsShown)
	signed, signErr := s.Bucket.UploadURL(v.ctx, upload.Checks+v.Retailer)
	bucket, parseErr := url.Parse(signed)
	if err := errors.Join(feedsErr, reportsErr, signErr, parseErr); err != nil {
		return nil, err
	}
	v.w.Header().Set("Content-Security-Policy", policy+" "+bucket.Scheme+"://"+bucket.Host)
	return &page{template: "retailer-uploads", Title: "Uploads", Data: uploadsPage{feeds, reports}}, nil
}

// startUpload tells the script where to PUT a file. Even one to check goes to S3, as the gateway takes only 6 MB.
func (s *Site) startUpload(v *visit) (*page, error) {
	size, checking := number(v.Field("size")), v.Field("do") == "check"
	switch {
	case checking && size > upload.MaxCheckBytes:
		return v.answer(nil, errTooLargeToCheck)
	case size > upload.MaxFileBytes:
		return v.answer(nil, problem.Invalid.Errorf("%v", upload.ErrTooLarge))
	}
	key, address, err := s.UploadSlot(v.ctx, v.Retailer, v.Field("feed"), v.Field("filename"))
	if err == nil && checking {
		key = upload.CheckKey(key)
		address, err = s.Bucket.UploadURL(v.ctx, key)
	}
	return v.answer(map[string]string{"key": key, "url": address}, err)
}

// arrival waits with the retailer until S3 has announced a file.
func (s *Site) arrival(v *visit) (*page, error) {
	id, err := s.Postgres.LatestUpload(v.ctx, v.Retailer, v.Field("key"))
	if problem.NotFound.Is(err) {
		return &page{template: "retailer-report", Title: filename(v.Field("key")), Data: &reportPage{}}, nil
	} else if err != nil {
		return nil, err
	}
	return v.goTo(fmt.Sprint("retailer/uploads/", id), "")
}

type checkPage struct {
	upload.DryRun
	Refusal string
}

func (s *Site) check(v *visit) (*page, error) {
	ctx, cancel := context.WithTimeout(v.ctx, checkPatience)
	defer cancel()
	run, err := s.dryRun(ctx, v.Retailer, v.Field("key"))
	result := checkPage{DryRun: run}
	switch refusal, refused := errors.AsType[*feed.Refusal](err); {
	case ctx.Err() != nil:
		err = errTooLargeToCheck
	case errors.Is(err, upload.ErrGone):
		err = problem.Gone.Errorf("a file is kept only for its dry run; choose it again")
	case refused:
		result.Refusal, err = refusal.Message, nil
	}
	return &page{template: "retailer-check", Title: filename(v.Field("key")), Data: result}, err
}

func (s *Site) dryRun(ctx context.Context, retailer, key string) (upload.DryRun, error) {
	if !strings.HasPrefix(key, upload.Checks+retailer+"/") || path.Clean(key) != key {
		return upload.DryRun{}, upload.ErrGone
	}
	etag, size, err := s.Bucket.Head(ctx, key)
	if err != nil {
		return upload.DryRun{}, err
	}
	if size > upload.MaxCheckBytes {
		return upload.DryRun{}, errors.Join(errTooLargeToCheck, s.Bucket.Delete(ctx, key))
	}
	return s.Uploads().Try(ctx, retailer, upload.Object{Key: key, ETag: etag})
}
