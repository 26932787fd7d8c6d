// Package link checks that offers' pages still exist, and takes those that are gone out of comparisons.
package link

import (
	"time"
)

// The ranks, in the order in which a host's links are checked.
const (
	// Leading is the best offer of a product that has other offers, or alerts.
	Leading = iota
	// Sole is a product's only offer.
	Sole
	Other
)

// patience is how long a link can fail to answer before it counts as dead.
const patience = 3 * 24 * time.Hour

// Link is an address whose check is due, with what earlier checks found.
type Link struct {
	Digest int64
	Rank   int
	// URL is empty if no listing has it any more.
	URL string
	// Skip means that it may not be fetched now, or need not be, since the crawler reads it anyway.
	Skip bool
	// RequestsPerSecond is the shop's own rate, if it is crawled.
	RequestsPerSecond float64
	Health
	DueAt time.Time
}

// Health is how a link has answered lately.
type Health struct {
	// Failures counts the checks in a row that found it gone or got no answer.
	Failures                int
	FailingSince, DeadSince *time.Time
	Reason                  string
}

// Dead is a link that keeps its offers out of comparisons.
type Dead struct {
	Retailer    string    `json:"retailer"`
	URL         string    `json:"url"`
	Reason      string    `json:"reason"`
	Since       time.Time `json:"since"`
	NextCheckAt time.Time `json:"next_check_at"`
}

// Verdict is what one check says.
type Verdict int

// The verdicts. Refused is an answer, such as a 403, that says nothing of the page; Unasked is no check at all.
const (
	Unasked Verdict = iota
	Alive
	Gone
	Silent
	Refused
)

// Note records a check, and sets the time of the next.
func (l *Link) Note(verdict Verdict, reason string, now time.Time) {
	wait := 24 * time.Hour
	if l.Rank == Other {
		wait *= 7
	}
	switch verdict {
	case Alive:
		l.Health = Health{}
	case Refused:
		l.FailingSince = nil
	case Gone, Silent:
		l.fail(verdict, reason, now)
		// A page is often gone only for a moment, as during a release.
		wait = min(time.Minute<<(2*min(l.Failures-1, 6)), 24*time.Hour)
	}
	l.DueAt = now.Add(wait)
}

func (l *Link) fail(verdict Verdict, reason string, now time.Time) {
	// Two failures three days apart may only mean that Lowtide was off in between.
	const leastFailures = 3
	l.Failures, l.Reason = l.Failures+1, reason
	if l.FailingSince == nil {
		l.FailingSince = &now
	}
	if l.DeadSince == nil && (verdict == Gone || l.Failures >= leastFailures && now.Sub(*l.FailingSince) >= patience) {
		l.DeadSince = &now
	}
}
