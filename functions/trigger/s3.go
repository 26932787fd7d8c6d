package trigger

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/aws/aws-lambda-go/lambda"

	"lowtide/shared/bucket"
	"lowtide/shared/upload"
)

// ObjectCreated is S3's event as EventBridge delivers it. That way the bucket need not know the function.
type ObjectCreated struct {
	Source     string    `json:"source"`
	DetailType string    `json:"detail-type"`
	Time       time.Time `json:"time"`
	Detail     struct {
		Bucket struct {
			Name string `json:"name"`
		} `json:"bucket"`
		Object S3Object `json:"object"`
	} `json:"detail"`
}

// S3Object is the object in an ObjectCreated event.
type S3Object struct {
	Key       string `json:"key"`
	Size      int64  `json:"size"`
	ETag      string `json:"etag"`
	VersionID string `json:"version-id,omitempty"`
	Sequencer string `json:"sequencer"`
}

// S3 handles a new object. The event can come more than once.
func S3(files *bucket.Bucket, process func(context.Context, upload.Object) error) lambda.Handler {
	return handler(func(ctx context.Context, payload []byte) error {
		var event ObjectCreated
		if err := json.Unmarshal(payload, &event); err != nil {
			return fmt.Errorf("read an S3 event: %w", err)
		}
		object := event.Detail.Object
		key, err := plainKey(ctx, files, object.Key)
		if err != nil {
			return err
		}
		return process(ctx, upload.Object{Key: key, Sequencer: object.Sequencer, VersionID: object.VersionID, ETag: object.ETag, At: event.Time})
	})
}

// plainKey asks the bucket, since AWS does not say whether EventBridge form-encodes keys.
func plainKey(ctx context.Context, files *bucket.Bucket, key string) (string, error) {
	decoded, err := url.QueryUnescape(key)
	if isEncoded := err == nil && decoded != key; !isEncoded {
		return key, nil
	}
	if _, _, err := files.Head(ctx, key); !errors.Is(err, upload.ErrGone) {
		return key, err
	}
	return decoded, nil
}
