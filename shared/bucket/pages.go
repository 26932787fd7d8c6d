package bucket

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/klauspost/compress/gzip"

	"lowtide/shared/crawl"
	"lowtide/shared/page"
	"lowtide/shared/problem"
)

// PutPage stores a scraped page, compressed.
func (b *Bucket) PutPage(ctx context.Context, key string, html []byte) error {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err := writer.Write(html)
	if err = errors.Join(err, writer.Close()); err != nil {
		return err
	}
	return b.Put(ctx, key, "application/gzip", packed.Bytes())
}

// Page returns a stored page's HTML, or a NotFound problem. Any producer can name a key, so only pages are read.
func (b *Bucket) Page(ctx context.Context, key string) ([]byte, error) {
	missing := problem.NotFound.Errorf("no page is stored as %.200q; pages are kept for 30 days", key)
	if !strings.HasPrefix(key, crawl.EvidencePrefix) || path.Clean(key) != key {
		return nil, missing
	}
	output, err := b.Client.GetObject(ctx, &s3.GetObjectInput{Bucket: &b.Name, Key: &key})
	if isMissing(err) {
		return nil, missing
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", key, err)
	}
	defer output.Body.Close()
	html, err := gzip.NewReader(output.Body)
	if err != nil {
		return nil, problem.Invalid.Errorf("%.200q is not in gzip, as stored pages are", key)
	}
	return io.ReadAll(io.LimitReader(html, page.MaxBytes))
}
