package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"lowtide/shared/api"
	"lowtide/shared/apikey"
	"lowtide/shared/upload"
)

// RetailerPath starts the routes that a retailer's own key opens.
func RetailerPath(id string) string { return "/retailers/" + url.PathEscape(id) }

// Upload sends a feed file straight to S3, and returns its key there.
func (c Client) Upload(ctx context.Context, request api.NewUpload, content io.Reader, size int64) (key string, err error) {
	if size > upload.MaxFileBytes {
		return "", upload.ErrTooLarge
	}
	slot, err := Call[api.UploadSlot](ctx, c, "POST "+RetailerPath(request.Retailer)+"/uploads", request)
	if err != nil {
		return "", err
	}
	if size == 0 {
		content = http.NoBody
	}
	put, err := http.NewRequestWithContext(ctx, http.MethodPut, slot.URL, content)
	if err != nil {
		return "", err
	}
	put.ContentLength = size
	response, err := http.DefaultClient.Do(put)
	// The address is a credential, so it stays out of the message.
	if failure, unsent := errors.AsType[*url.Error](err); unsent {
		return "", fmt.Errorf("upload to S3: %w", failure.Err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("S3 answered the upload with %s", response.Status)
	}
	return slot.Key, nil
}

// UploadPath is the route of an upload's report.
func UploadPath(retailer string, id int64) string {
	return fmt.Sprintf("%s/uploads/%d", RetailerPath(retailer), id)
}

// RejectedRows copies an upload's sheet of rejected rows.
func (c Client) RejectedRows(ctx context.Context, retailer string, id int64, to io.Writer) error {
	for offset := 0; ; offset += api.RejectsPageBytes {
		page, err := c.Open(ctx, fmt.Sprintf("GET %s/rejected.csv?offset=%d", UploadPath(retailer, id), offset), nil)
		if err != nil {
			return err
		}
		size, err := io.Copy(to, page)
		if err = errors.Join(err, page.Close()); err != nil || size < api.RejectsPageBytes {
			return err
		}
	}
}

// Await returns the final report on a file, showing watch each one before it.
func (c Client) Await(ctx context.Context, key string, watch func(upload.Report)) (upload.Report, error) {
	shop, _ := upload.Object{Key: key}.Retailer()
	return c.await(ctx, RetailerPath(shop)+"/uploads/report?key="+url.QueryEscape(key), watch)
}

// AwaitUpload returns the final report on an upload that has begun.
func (c Client) AwaitUpload(ctx context.Context, retailer string, id int64) (upload.Report, error) {
	return c.await(ctx, UploadPath(retailer, id), func(upload.Report) {})
}

// await outlasts a minute of failures, such as a restart of the server.
func (c Client) await(ctx context.Context, path string, watch func(upload.Report)) (upload.Report, error) {
	answeredAt := time.Now()
	pause, longest := 20*time.Millisecond, 500*time.Millisecond
	if apikey.IsSecret(c.Token) { // Unlike the admin token, a key has a rate limit.
		pause, longest = 400*time.Millisecond, 2*time.Second
	}
	for ; ; pause = min(pause*5/4, longest) {
		report, err := Call[upload.Report](ctx, c, "GET "+path, nil)
		switch {
		case err == nil && report.Final():
			return report, nil
		case err == nil:
			watch(report)
			answeredAt = time.Now()
		case HasStatus(err, http.StatusNotFound), // S3 has not announced it yet.
			HasStatus(err, http.StatusTooManyRequests):
			answeredAt = time.Now()
		case ctx.Err() != nil || HasStatus(err, http.StatusUnauthorized) || HasStatus(err, http.StatusForbidden) || time.Since(answeredAt) > time.Minute:
			return report, err
		}
		time.Sleep(pause)
	}
}
