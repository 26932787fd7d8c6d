package upload

import (
	"context"
	"io"
	"net/http"
	"time"

	"lowtide/shared/change"
	"lowtide/shared/observation"
	"lowtide/shared/offer"
	"lowtide/shared/retailer"
)

// Service reads uploads into the pipeline and reports on them. Any of its work can be done twice.
type Service struct {
	Store Store
	Files Files
	Topic interface {
		PublishObservations(ctx context.Context, observations []observation.Observation) error
	}
	Relay change.Relay
	// Web fetches the addresses that retailers supply.
	Web *http.Client
	// Secrets keeps those addresses and their credentials.
	Secrets Secrets
}

// Files is the bucket.
type Files interface {
	// Download fails with ErrGone if the bucket no longer has that version, or with ErrTooLarge.
	Download(ctx context.Context, object Object, to io.Writer) (int64, error)
	List(ctx context.Context, prefix string) ([]Object, error)
	Put(ctx context.Context, key, contentType string, body []byte) error
	PutFile(ctx context.Context, key, contentType string, body io.ReadSeeker) error
	Delete(ctx context.Context, key string) error
}

// Store keeps feeds and uploads.
type Store interface {
	readingStore
	closingStore
	keepingStore
	settingsStore
	Upload(ctx context.Context, id int64) (Upload, error)
}

type readingStore interface {
	RetailersByID(ctx context.Context, ids []string) (map[string]retailer.Retailer, error)
	// Feeds returns a retailer's feeds, the default one first.
	Feeds(ctx context.Context, retailer string) ([]Feed, error)
	// OpenUpload returns the ID of the object's upload, creating it the first time.
	OpenUpload(ctx context.Context, retailer string, object Object, at time.Time) (int64, error)
	// StartUpload fixes an upload's terms, unless another run has.
	StartUpload(ctx context.Context, id int64, terms Terms, notes Tally) error
	// ApplyRoutineRows commits those rows of a stretch that Shortcut.Try takes. Its first answer for a
	// stretch stands, so that every run publishes the same rows.
	ApplyRoutineRows(ctx context.Context, upload Upload, from int64, rows []observation.Observation) (Shortcut, []change.Entry, error)
	// CountedRows is how many of an upload's published rows the pipeline has dealt with.
	CountedRows(ctx context.Context, id int64) (int64, error)
	// SaveStretch records the upload's state and checkpoint too. It reports false, and saves
	// nothing, if another run has passed that point.
	SaveStretch(ctx context.Context, upload Upload, stretch *Stretch) (bool, error)
	// Postpone tells the keeper to leave an upload alone for a while.
	Postpone(ctx context.Context, id int64, by time.Duration) error
	// NoteSent records that Kafka has all that the upload had to send in its present state.
	NoteSent(ctx context.Context, upload Upload) error
}

type closingStore interface {
	// AccountedUploads returns those of some open uploads that the pipeline has caught up with.
	AccountedUploads(ctx context.Context, among []int64) ([]Upload, error)
	// InLedger commits what work does. A retailer has one ledger open at a time.
	InLedger(ctx context.Context, retailer string, work func(Ledger) error) error
	// Delistings returns the SKUs and links of some of the listings that an upload lacks.
	Delistings(ctx context.Context, id, from, count int64) ([]offer.Item, error)
	// DecideUpload fails with a problem unless the upload is waiting.
	DecideUpload(ctx context.Context, id int64, decision Decision) error
	Report(ctx context.Context, id int64) (Report, error)
	RejectedRows(ctx context.Context, id, offset, length int64) ([]byte, error)
	LatestUpload(ctx context.Context, retailer, key string) (int64, error)
	// CloseUpload does nothing if the upload has moved on since it was read.
	CloseUpload(ctx context.Context, upload Upload, state State, refusal *offer.Fault) error
}

type keepingStore interface {
	// ClaimStalledUploads returns the uploads that no run is seeing to, each less often every time.
	ClaimStalledUploads(ctx context.Context) ([]int64, error)
	// UnseenObjects returns those of the listed objects that have no upload.
	UnseenObjects(ctx context.Context, objects []Object) ([]Object, error)
	// ClaimDuePrices returns some scheduled prices, less those of listings that have had later news.
	ClaimDuePrices(ctx context.Context) (claim []int64, prices []DuePrice, err error)
	DropDuePrices(ctx context.Context, claim []int64) error
	ClaimDueFetches(ctx context.Context) ([]int64, error)
	// Fetch fails with a NotFound problem for a feed that is no longer fetched.
	Fetch(ctx context.Context, id int64) (Fetch, error)
	// SaveFetch does nothing if the feed's settings have changed meanwhile.
	SaveFetch(ctx context.Context, fetch Fetch, result string, next time.Duration) error
}
