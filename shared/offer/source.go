package offer

import (
	"slices"
	"time"
)

// Source is a way of getting a retailer's prices. It is empty when a producer names none.
type Source string

// The sources, most trusted first.
const (
	API    Source = "api"
	Feed   Source = "feed"
	Scrape Source = "scrape"
)

// DefaultFreshFor is how long an observation keeps an offer from going stale, unless it says otherwise.
const DefaultFreshFor = 48 * time.Hour

// ByTrust has the sources from the least trusted up, after the lack of one.
var ByTrust = []Source{"", Scrape, Feed, API}

// Trust ranks the named sources from 1 up; it is 0 for any other.
func (s Source) Trust() int { return max(slices.Index(ByTrust, s), 0) }
