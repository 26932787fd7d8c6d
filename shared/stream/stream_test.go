package stream_test

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"lowtide/shared/change"
	"lowtide/shared/stream"
)

// log has a change in each of its transactions, numbered from 1.
type log struct {
	length, reads atomic.Uint64
	record        func(number uint64) change.Change
}

func (l *log) LogEnd(context.Context) (change.Cursor, error) {
	return change.Cursor{Transaction: l.length.Load() + 1}, nil
}

func (l *log) Changes(_ context.Context, after change.Cursor, limit int) (change.Page, error) {
	l.reads.Add(1)
	page := change.Page{Next: after}
	for n := max(1, after.Transaction+uint64(after.Read)); n <= l.length.Load() && !page.Full; n++ {
		page.Add(change.Cursor{Transaction: n, Read: 1}, l.record(n))
		page.Full = len(page.Changes) == limit
	}
	return page, nil
}

// follow gathers what a client is sent. It takes nothing until awake closes.
func follow(t *testing.T, hub *stream.Hub, filter stream.Filter, awake <-chan time.Time) (received func() string) {
	var text atomic.Pointer[[]byte]
	text.Store(new([]byte))
	go func() {
		_ = hub.Follow(t.Context(), change.Cursor{Transaction: 1}, filter, func(more []byte) error {
			if awake != nil {
				<-awake
				awake = nil
			}
			text.Store(new(append(*text.Load(), more...)))
			return nil
		})
	}()
	t.Cleanup(func() { time.Sleep(time.Second) })
	return func() string { return string(*text.Load()) }
}

func TestAStalledClientDelaysNobodyAndMissesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const changes = 50_000
		l := &log{record: func(n uint64) change.Change { return change.Change{SKU: fmt.Sprint(n)} }}
		hub := stream.NewHub(l)
		quick, stalled := follow(t, hub, stream.Filter{}, nil), follow(t, hub, stream.Filter{}, time.After(10*time.Second))
		time.Sleep(time.Second)
		l.length.Store(changes)
		time.Sleep(time.Second)
		assert.Equal(t, changes, strings.Count(quick(), "data: "))
		assert.Empty(t, stalled())
		time.Sleep(10 * time.Second)
		assert.True(t, quick() == stalled())
	})
}

func TestManyQuietClientsShareOneReaderAndGetHeartbeats(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := &log{}
		hub := stream.NewHub(l)
		var last func() string
		for range 100 {
			last = follow(t, hub, stream.Filter{}, nil)
		}
		time.Sleep(16 * time.Second)
		assert.Contains(t, last(), ": heartbeat\nid: c1-0-0\n\n")
		assert.Less(t, l.reads.Load(), uint64(200))
	})
}

func TestAProductFilterFollowsAMerge(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		records := []change.Change{{ListingID: 8, ProductID: 8}, {ListingID: 7, ProductID: 8, PreviousProductID: 7, Kind: change.Moved}, {ListingID: 8, ProductID: 8}}
		l := &log{record: func(n uint64) change.Change { return records[n-1] }}
		l.length.Store(3)
		received := follow(t, stream.NewHub(l), stream.Filter{Products: []int64{7}}, nil)
		time.Sleep(time.Second)
		assert.NotContains(t, received(), "id: c1-0-1")
		assert.Equal(t, 2, strings.Count(received(), "data: "))
	})
}
