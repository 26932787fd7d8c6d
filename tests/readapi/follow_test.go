package readapi_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"lowtide/shared/api"
	"lowtide/shared/change"
	"lowtide/shared/client"
	"lowtide/shared/listing"
	"lowtide/shared/money"
	"lowtide/shared/observation"
	"lowtide/shared/offer"
	"lowtide/shared/pipeline"
	"lowtide/shared/stores"
	"lowtide/tests/rig"
)

type state struct {
	Product      int64
	Version      int32
	Price        string
	Availability offer.Availability
}

// mirror is a partner's copy of one retailer's listings.
type mirror struct {
	retailer string
	mutex    sync.Mutex
	listings map[string]state
	seen     int
}

func (m *mirror) apply(r change.Record) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if r.Retailer != m.retailer {
		return
	}
	if m.seen++; r.Version > m.listings[r.SKU].Version {
		m.listings[r.SKU] = state{r.ProductID, r.Version, *r.Price, r.Availability}
	}
}

func (m *mirror) poll(ctx context.Context, cursor string) error {
	for {
		page, err := client.Call[api.Changes](ctx, shared.Admin(), "GET /products/changes?limit=7&since="+cursor, nil)
		if err != nil {
			return err
		}
		for _, record := range page.Data {
			m.apply(record)
		}
		if cursor = page.NextCursor; !page.HasMore {
			time.Sleep(10 * time.Millisecond)
		}
	}
}

// listen hangs up after every few events, and resumes from the last.
func (m *mirror) listen(ctx context.Context, lastID string) error {
	for {
		stream, err := send(ctx, shared, "GET /events/products?retailer="+m.retailer, "", asAdmin("Last-Event-ID", lastID)...)
		if err != nil {
			return err
		}
		for lines, left := bufio.NewScanner(stream.Body), 1+rand.IntN(40); left > 0 && lines.Scan(); {
			switch field, value, _ := strings.Cut(lines.Text(), ": "); field {
			case "id":
				lastID = value
			case "data":
				var record change.Record
				err = errors.Join(err, json.Unmarshal([]byte(value), &record))
				m.apply(record)
				left--
			}
		}
		if err := errors.Join(err, stream.Body.Close()); err != nil {
			return err
		}
	}
}

func TestFollowersEndWithTheDatabasesStateWhileWritersCommitOutOfOrder(t *testing.T) {
	t.Parallel()
	const listings, writers, rounds = 40, 4, 25
	shop := shared.Shop(t, "US")
	start := rig.Call[api.Changes](t, shared, "GET /products/changes?since=now", nil).NextCursor
	feed := "id,title,link,price\n"
	for i := range listings {
		feed += fmt.Sprintf("%d,Peg %d,LINK/%d,100.00 USD\n", i, i, i)
	}
	shop.Push(feed)

	following, stop := context.WithCancel(t.Context())
	var followers errgroup.Group
	poller, listener := &mirror{retailer: shop.ID, listings: map[string]state{}}, &mirror{retailer: shop.ID, listings: map[string]state{}}
	followers.Go(func() error { return poller.poll(following, start) })
	followers.Go(func() error { return listener.listen(following, start) })

	var writing errgroup.Group
	committed := make(chan int64, writers*rounds)
	for range writers {
		clients := shared.Connect(t)
		writing.Go(func() (err error) {
			for round := 0; round < rounds && err == nil; round++ {
				err = writeSlowly(t.Context(), clients, shop.ID, rand.Perm(listings)[:3], committed)
			}
			return err
		})
	}
	require.NoError(t, writing.Wait())
	var order []int64
	for range len(committed) {
		order = append(order, <-committed)
	}
	require.False(t, slices.IsSorted(order), "the writers were meant to commit out of order")

	want, changes := stored(t, shop.ID)
	for _, m := range []*mirror{poller, listener} {
		rig.Eventually(t, func(t *assert.CollectT) {
			m.mutex.Lock()
			defer m.mutex.Unlock()
			assert.Equal(t, want, maps.Clone(m.listings))
			assert.Equal(t, changes, m.seen, "no gap and no repeat")
		})
	}
	stop()
	assert.ErrorIs(t, followers.Wait(), context.Canceled)
}

// writeSlowly changes prices, stock and products, and dawdles between logging that and committing it.
func writeSlowly(ctx context.Context, clients *stores.Stores, retailer string, skus []int, committed chan<- int64) error {
	var keys []pipeline.SKUKey
	for _, sku := range skus {
		keys = append(keys, pipeline.SKUKey{Retailer: retailer, SKU: fmt.Sprint(sku)})
	}
	var entries []change.Entry
	err := clients.Postgres.InBatch(ctx, func(tx pipeline.Tx) error {
		read, err := tx.ListingsBySKU(ctx, keys)
		if err != nil {
			return err
		}
		first, second, third := &read[0], &read[1], &read[2]
		for _, e := range []*listing.Edit{first, second} {
			e.Observe(&observation.Observation{At: time.Now(), Item: offer.Item{
				Currency: "USD", Price: money.Some(9000 + rand.N[money.Minor](2000)), Availability: []offer.Availability{offer.InStock, offer.OutOfStock}[rand.IntN(2)],
			}})
		}
		third.Move(first.ProductID, time.Now())
		edits := []*listing.Edit{first, second, third}
		entries = listing.Entries(edits)
		if err := tx.SaveListings(ctx, edits); err != nil {
			return err
		}
		err = tx.AppendChanges(ctx, entries)
		time.Sleep(rand.N(30 * time.Millisecond))
		return err
	})
	if err == nil {
		committed <- entries[0].ID
		clients.Relay().Send(ctx, entries)
	}
	return err
}

func stored(t *testing.T, retailer string) (listings map[string]state, changes int) {
	listings = map[string]state{}
	var sku string
	var s state
	rows, _ := shared.Database(t).Query(t.Context(),
		`SELECT sku, product_id, version, round(price / 100.0, 2)::text, availability FROM listings WHERE retailer_id = $1`, retailer)
	_, err := pgx.ForEachRow(rows, []any{&sku, &s.Product, &s.Version, &s.Price, &s.Availability}, func() error {
		listings[sku], changes = s, changes+int(s.Version)
		return nil
	})
	require.NoError(t, err)
	return listings, changes
}
