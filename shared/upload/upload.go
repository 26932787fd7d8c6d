// Package upload follows a feed file from S3 to its report.
package upload

import (
	"crypto/rand"
	"regexp"
	"strings"
	"time"

	"lowtide/shared/offer"
)

// The bucket's two prefixes. Each has a folder for every retailer.
const (
	Incoming = "incoming/"
	Reports  = "reports/"
)

// Object is one version of a file in the bucket, as S3 announced it.
type Object struct {
	Key string
	// Sequencer tells apart the uploads that one key has had, even of the same bytes.
	Sequencer string
	VersionID string
	ETag      string
	// At is the event's time, which S3 gives in whole seconds.
	At time.Time
}

// Retailer returns whose folder the object is in, or false if it is not a feed file.
func (o Object) Retailer() (string, bool) {
	path, incoming := strings.CutPrefix(o.Key, Incoming)
	id, name, _ := strings.Cut(path, "/")
	return id, incoming && id != "" && name != "" && !strings.HasSuffix(name, "/")
}

// Time refines the event's whole second with the moment at which it is first handled.
func (o Object) Time(now time.Time) time.Time {
	delay := min(max(now.Sub(o.At), 0), 999*time.Millisecond)
	return o.At.Add(delay).Truncate(time.Millisecond)
}

var unsafeInKey = regexp.MustCompile(`[^A-Za-z0-9._-]+`)

// NewKey returns a key that no other upload has had, for a file of some name.
func NewKey(retailer, filename string, now time.Time) string {
	name := unsafeInKey.ReplaceAllString(filename, "_")
	return Incoming + retailer + "/" + now.UTC().Format("20060102T150405Z-") + rand.Text()[:6] + "-" + name[:min(len(name), 100)]
}

// State is how far an upload has come.
type State string

// The states. Done and Refused are final.
const (
	Reading  State = "reading"
	Applying State = "applying"
	Done     State = "done"
	Refused  State = "refused"
)

// Upload is one file from a retailer.
type Upload struct {
	ID       int64
	Retailer string
	// At is the time of all its observations. No two of a retailer's uploads share one.
	At    time.Time
	State State
	Checkpoint
}

// Checkpoint is how much of a file has been sent on, so that a run that was cut short can resume.
type Checkpoint struct {
	// Read counts rows, and Published those of them that went to the pipeline.
	Read, Published int64
}

// Problem is what was wrong with a row.
type Problem struct {
	Row int `json:"row"`
	offer.Fault
}
