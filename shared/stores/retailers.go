package stores

import (
	"cmp"
	"context"
	"time"

	"lowtide/shared/apikey"
	"lowtide/shared/problem"
	"lowtide/shared/upload"
)

// IssueKey stores a new key, and returns it with its secret, which is not kept.
func (s *Stores) IssueKey(ctx context.Context, wanted apikey.Key) (key apikey.Key, secret string, err error) {
	if wanted.Retailer != "" {
		if _, err := s.Postgres.Retailer(ctx, wanted.Retailer); err != nil {
			return key, "", err
		}
	} else if wanted.Name == "" {
		return key, "", problem.Invalid.Errorf("a key needs a retailer, or the name of the app that will read with it")
	}
	secret, wanted.Hint = apikey.NewSecret()
	key, err = s.Postgres.AddKey(ctx, wanted, apikey.Hash(secret))
	return key, secret, err
}

// UploadSlot returns a new key in one of a retailer's feeds, and the address to PUT the file to.
func (s *Stores) UploadSlot(ctx context.Context, retailer, feedName, filename string) (key, address string, err error) {
	if _, err := s.Postgres.Retailer(ctx, retailer); err != nil {
		return "", "", err
	}
	feed, err := s.Postgres.Feed(ctx, retailer, cmp.Or(feedName, upload.DefaultFeed))
	if err != nil {
		return "", "", err
	}
	key = feed.NewKey(filename, time.Now())
	address, err = s.Bucket.UploadURL(ctx, key)
	return key, address, err
}

// OwnReport does not let on that another retailer's upload exists.
func (s *Stores) OwnReport(ctx context.Context, retailer string, id int64) (upload.Report, error) {
	report, err := s.Postgres.Report(ctx, id)
	if problem.NotFound.Is(err) || err == nil && report.Retailer != retailer {
		return upload.Report{}, problem.NotFound.Errorf("retailer %q has no upload %d", retailer, id)
	}
	return report, err
}
