package upload

import (
	"crypto/rand"
	"errors"
	"regexp"
	"strings"
	"time"
)

// The bucket's two prefixes. Each has a folder for every retailer.
const (
	Incoming = "incoming/"
	Reports  = "reports/"
)

// errands is where a file is written to have the ingest function called, with its long time limit
// and large disk. No retailer's ID starts with an underscore.
const errands = Incoming + "_errands/"

// MaxFileBytes is the most that S3 takes in one request, and half of the ingest function's disk.
const MaxFileBytes = 5 << 30

// Why an object cannot be read.
var (
	ErrGone     = errors.New("the file was replaced or removed before it was read")
	ErrTooLarge = errors.New("the file is larger than 5 GB; pack it with gzip, or split it into several feeds")
)

// Object is one version of a file in the bucket, as S3 announced it.
type Object struct {
	Key string
	// Sequencer tells apart the uploads that one key has had, even of the same bytes. A sweep finds none.
	Sequencer string
	VersionID string
	ETag      string
	// At is the event's time, which S3 gives in whole seconds.
	At time.Time
}

// Retailer returns whose folder the object is in, or false if it is not a feed file.
func (o Object) Retailer() (string, bool) {
	if strings.HasPrefix(o.Key, errands) {
		return o.Key, false
	}
	path, incoming := strings.CutPrefix(o.Key, Incoming)
	id, name, _ := strings.Cut(path, "/")
	return id, incoming && id != "" && name != "" && !strings.HasSuffix(name, "/")
}

// Feed is the folder that the object is in within its retailer's, or else the default feed.
func (o Object) Feed() string {
	if parts := strings.SplitN(o.Key, "/", 4); len(parts) == 4 && parts[2] != "" {
		return parts[2]
	}
	return DefaultFeed
}

// Time refines the event's whole second with the moment at which it is first handled.
func (o Object) Time(now time.Time) time.Time {
	delay := min(max(now.Sub(o.At), 0), 999*time.Millisecond)
	return o.At.Add(delay).Truncate(time.Millisecond)
}

var unsafeInKey = regexp.MustCompile(`[^A-Za-z0-9._-]+`)

// NewKey returns a key that no other upload has had, for a file of a retailer's default feed.
func NewKey(retailer, filename string, now time.Time) string {
	return Feed{Retailer: retailer, Name: DefaultFeed}.NewKey(filename, now)
}

// NewKey returns a key that no other upload has had, for a file of some name.
func (f Feed) NewKey(filename string, now time.Time) string {
	name := unsafeInKey.ReplaceAllString(filename, "_")
	return f.Folder() + now.UTC().Format("20060102T150405Z-") + rand.Text()[:6] + "-" + name[:min(len(name), 100)]
}
