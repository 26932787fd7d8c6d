package triggers

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

// Visits knows whether shoppers are about. On AWS the API has processors of its own; here it has those that batches leave it.
type Visits struct{ last atomic.Int64 }

// Noting returns a handler that notes each request but those of operators, retailers and monitors.
func (v *Visits) Noting(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch first, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/"); first {
		case "admin", "operator", "retailers", "retailer", "assets", "healthz":
		default:
			v.last.Store(time.Now().Unix())
		}
		next.ServeHTTP(w, r)
	})
}

func (v *Visits) recent() bool { return v != nil && time.Now().Unix()-v.last.Load() <= 5 }

// turns let a mapping have a call in flight for each processor, and half as many while shoppers are about.
type turns struct {
	free   *semaphore.Weighted
	visits *Visits
}

func newTurns(visits *Visits) turns { return turns{semaphore.NewWeighted(int64(processors)), visits} }

func (t turns) take(ctx context.Context, call func() error) error {
	weight := int64(1)
	if t.visits.recent() {
		weight = int64(min(2, processors))
	}
	if err := t.free.Acquire(ctx, weight); err != nil {
		return err
	}
	defer t.free.Release(weight)
	return call()
}
