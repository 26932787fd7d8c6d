package triggers

import (
	"runtime"
	"slices"
	"sync"
)

// lanes let a mapping have one call in flight for each processor; more would only slow down shoppers.
// One lane is for the poller that is furthest behind, since a large retailer's partition cannot be
// shared out. The others take turns in the rest, so none waits for it.
type lanes struct {
	lead, rest chan struct{}
	mutex      sync.Mutex
	lags       []int64
}

func newLanes(pollers int) *lanes {
	return &lanes{lead: make(chan struct{}, 1), rest: make(chan struct{}, max(runtime.NumCPU()-1, 1)), lags: make([]int64, pollers)}
}

// use runs a call for a poller that has some records waiting behind this batch.
func (l *lanes) use(poller int, lag int64, call func() error) error {
	lane := l.rest
	l.mutex.Lock()
	if l.lags[poller] = lag; lag > 0 && lag == slices.Max(l.lags) {
		lane = l.lead
	}
	l.mutex.Unlock()
	lane <- struct{}{}
	defer func() { <-lane }()
	return call()
}
