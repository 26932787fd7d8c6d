// Package bucket is the S3 bucket that holds uploaded feeds and their reports.
package bucket

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"lowtide/shared/upload"
)

// Bucket is one S3 bucket.
type Bucket struct {
	Client *s3.Client
	Name   string
}

// Open uses AWS's own S3, or with an endpoint any server that speaks its protocol.
func Open(config aws.Config, endpoint, name string) *Bucket {
	return &Bucket{Name: name, Client: s3.NewFromConfig(config, func(options *s3.Options) {
		options.DisableLogOutputChecksumValidationSkipped = true
		if endpoint != "" {
			options.BaseEndpoint, options.UsePathStyle = &endpoint, true
		}
	})}
}

// Create makes the bucket if it is not there.
func (b *Bucket) Create(ctx context.Context) error {
	_, err := b.Client.HeadBucket(ctx, &s3.HeadBucketInput{Bucket: &b.Name})
	if isMissing(err) {
		_, err = b.Client.CreateBucket(ctx, &s3.CreateBucketInput{Bucket: &b.Name})
	}
	return err
}

// Download copies the very version that an event announced, or fails with upload.ErrGone or ErrTooLarge.
func (b *Bucket) Download(ctx context.Context, object upload.Object, to io.Writer) (int64, error) {
	input := &s3.GetObjectInput{Bucket: &b.Name, Key: &object.Key}
	if object.VersionID != "" {
		input.VersionId = &object.VersionID
	}
	output, err := b.Client.GetObject(ctx, input)
	if isMissing(err) {
		return 0, upload.ErrGone
	}
	if err != nil {
		return 0, fmt.Errorf("read %s: %w", object.Key, err)
	}
	defer output.Body.Close()
	if bare(output.ETag) != object.ETag {
		return 0, upload.ErrGone
	}
	if aws.ToInt64(output.ContentLength) > upload.MaxFileBytes {
		return 0, upload.ErrTooLarge
	}
	return io.Copy(to, output.Body)
}

// Head returns a key's present ETag and size, or fails with upload.ErrGone.
func (b *Bucket) Head(ctx context.Context, key string) (etag string, size int64, err error) {
	output, err := b.Client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &b.Name, Key: &key})
	if isMissing(err) {
		return "", 0, upload.ErrGone
	}
	if err != nil {
		return "", 0, fmt.Errorf("look for %s: %w", key, err)
	}
	return bare(output.ETag), aws.ToInt64(output.ContentLength), nil
}

// List returns the objects under a prefix. A listing has no sequencers, so each one's is its time and ETag.
func (b *Bucket) List(ctx context.Context, prefix string) ([]upload.Object, error) {
	var objects []upload.Object
	pages := s3.NewListObjectsV2Paginator(b.Client, &s3.ListObjectsV2Input{Bucket: &b.Name, Prefix: &prefix})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, fmt.Errorf("list %s in the bucket %s: %w", prefix, b.Name, err)
		}
		for _, entry := range page.Contents {
			object := upload.Object{Key: aws.ToString(entry.Key), ETag: bare(entry.ETag), At: aws.ToTime(entry.LastModified)}
			object.Sequencer = fmt.Sprintf("%016X%s", object.At.UnixNano(), object.ETag)
			objects = append(objects, object)
		}
	}
	return objects, nil
}

func bare(etag *string) string { return strings.Trim(aws.ToString(etag), `"`) }

// Put writes a small object.
func (b *Bucket) Put(ctx context.Context, key, contentType string, body []byte) error {
	return b.PutFile(ctx, key, contentType, bytes.NewReader(body))
}

// PutFile writes an object of up to upload.MaxFileBytes.
func (b *Bucket) PutFile(ctx context.Context, key, contentType string, body io.ReadSeeker) error {
	_, err := b.Client.PutObject(ctx, &s3.PutObjectInput{Bucket: &b.Name, Key: &key, ContentType: &contentType, Body: body})
	if err != nil {
		return fmt.Errorf("write %s: %w", key, err)
	}
	return nil
}

// Delete removes an object, if it is there.
func (b *Bucket) Delete(ctx context.Context, key string) error {
	if _, err := b.Client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &b.Name, Key: &key}); err != nil {
		return fmt.Errorf("remove %s: %w", key, err)
	}
	return nil
}

// UploadURL returns an address at which its holder can, for 15 minutes, start to PUT one key.
func (b *Bucket) UploadURL(ctx context.Context, key string) (string, error) {
	request, err := s3.NewPresignClient(b.Client).PresignPutObject(ctx, &s3.PutObjectInput{Bucket: &b.Name, Key: &key}, s3.WithPresignExpires(15*time.Minute))
	if err != nil {
		return "", err
	}
	return request.URL, nil
}

func isMissing(err error) bool {
	response, answered := errors.AsType[*awshttp.ResponseError](err)
	return answered && response.HTTPStatusCode() == http.StatusNotFound
}
