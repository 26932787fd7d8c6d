package source

import "time"

// IsBetween includes both ends.
func (d Duration) IsBetween(least, most time.Duration) bool {
	return time.Duration(d) >= least && time.Duration(d) <= most
}
