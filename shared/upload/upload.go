// Package upload follows a feed file from S3 to its report.
package upload

import (
	"time"

	"lowtide/shared/feed"
	"lowtide/shared/retailer"
)

// State is how far an upload has come.
type State string

// The states, in order. Waiting leads back to Delisting once the operator has decided.
const (
	Reading   State = "reading"
	Applying  State = "applying"
	Delisting State = "delisting"
	Waiting   State = "waiting"
	Done      State = "done"
	Refused   State = "refused"
)

// Upload is one file from a retailer.
type Upload struct {
	ID       int64
	Retailer string
	Object   Object
	// At is the time of all its observations. No two of a retailer's uploads share one.
	At    time.Time
	State State
	// Terms is nil until the file has passed its check.
	Terms *Terms
	Checkpoint
	// Missing is set once a full upload has been compared with those before it.
	Missing *Missing
	// Accounted says that the pipeline has dealt with all that it is to be sent.
	Accounted bool
}

// Terms are how a file is read. They are fixed at the start, so that every run reads the same rows.
type Terms struct {
	Shop    retailer.Retailer
	Mapping feed.Mapping
	Rows    int64
	// Tracked says that the feed is a full one, which answers for what it supplies.
	// Full says that so is this file, which can instead declare that it holds only changes.
	Tracked, Full bool
}

func (u *Upload) options() feed.Options {
	return feed.Options{Retailer: u.Terms.Shop, Mapping: u.Terms.Mapping, Now: u.At}
}

// Checkpoint is how much of a file has been sent on, so that a run that was cut short can resume.
type Checkpoint struct {
	// Read counts rows. Of those, Published went to the pipeline, Changed and Unchanged took the
	// shortcut, and Unnamed were rejected and could be about any listing.
	Read, Published, Changed, Unchanged, Unnamed int64
	// RejectBytes is the size so far of the sheet of rejected rows.
	RejectBytes int64
}
