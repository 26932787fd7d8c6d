// Package deadletter describes records that can never succeed, kept with the reason.
package deadletter

import (
	"fmt"
	"time"

	"lowtide/shared/offer"
)

// Record is one delivery from a topic.
type Record struct {
	Topic      string
	Partition  int
	Offset     int64
	Stamped    time.Time
	Key, Value []byte
}

// Letter is a record that was set aside, byte for byte.
type Letter struct {
	// Origin is the record's place in its topic, so a batch that is delivered twice yields one letter.
	Origin     string
	Reason     offer.Fault
	FailedAt   time.Time
	Key, Value []byte
}

// Dead sets a record aside.
func (r *Record) Dead(reason *offer.Fault) Letter {
	return Letter{Origin: fmt.Sprintf("%s-%d@%d", r.Topic, r.Partition, r.Offset), Reason: *reason, Key: r.Key, Value: r.Value}
}
