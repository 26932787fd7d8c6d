// Package updatebench times price updates through the real handlers, against other ways to apply them.
package updatebench

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"lowtide/scripts/bench/lab"
	"lowtide/shared/listing"
	"lowtide/shared/money"
	"lowtide/shared/observation"
	"lowtide/shared/offer"
	"lowtide/shared/pipeline"
	"lowtide/shared/retailer"
)

const (
	fullSize  = 1_000_000
	retailers = 500
	// largestShare is the part of all listings that the first retailer has.
	largestShare = 0.3
	// pollEvery is the time between a listing's observations, which is too long for one to be a duplicate.
	pollEvery = 10 * time.Minute
)

// workload is a lab that holds seeded listings.
type workload struct {
	*lab.Lab
	items  []item
	random *rand.Rand
	// polledAt is the time of the last round. Rounds start in the past, so that they can be minutes apart.
	polledAt time.Time
	// bare events have only the fields that every producer must give.
	bare bool
}

type options struct {
	listings int
	// logged puts the listings in the change log, for all that follows it.
	logged  bool
	brokers []string
}

func newWorkload(ctx context.Context, o options) (*workload, error) {
	l, err := lab.Start(ctx, o.brokers...)
	if err != nil {
		return nil, err
	}
	w := &workload{Lab: l, random: rand.New(rand.NewPCG(1, 2)), polledAt: time.Now().Add(-12 * pollEvery)}
	w.items = w.invent(0, o.listings)
	if err = w.seed(ctx, o.logged); err != nil {
		l.Close()
	}
	return w, err
}

func (w *workload) invent(first, count int) []item {
	items := make([]item, count)
	var base money.Minor
	for i := range items {
		if i%sellers == 0 {
			base = 1000 + w.below(50_000)
		}
		shop := 0
		if i%sellers != 0 || w.random.Float64() > largestShare*sellers {
			shop = 1 + w.random.IntN(retailers-1)
		}
		items[i] = item{number: first + i, shop: shop, price: base + w.below(base/10)}
	}
	return items
}

func (w *workload) below(limit money.Minor) money.Minor {
	return money.Minor(w.random.Int64N(int64(limit)))
}

func (w *workload) register(ctx context.Context, shop int) error {
	return w.Postgres.AddRetailer(ctx, retailer.Retailer{ID: item{shop: shop}.retailer(), Country: "US", Currencies: []money.Currency{"USD"}})
}

// seed stores the listings as the pipeline would, but with their products known, which spares the matching.
func (w *workload) seed(ctx context.Context, logged bool) error {
	var saving errgroup.Group
	saving.SetLimit(writers)
	for shop := range retailers {
		saving.Go(func() error { return w.register(ctx, shop) })
	}
	// As after their first feeds, a retailer's listings lie together.
	for chunk := range slices.Chunk(slices.SortedStableFunc(slices.Values(w.items), func(a, b item) int { return a.shop - b.shop }), batchSize) {
		saving.Go(func() error { return w.found(ctx, chunk, logged) })
	}
	if err := saving.Wait(); err != nil {
		return err
	}
	_, err := w.SQL.Exec(ctx, `SELECT setval('listings_id_seq', $1)`, len(w.items))
	return err
}

func (w *workload) found(ctx context.Context, items []item, logged bool) error {
	edits := make([]*listing.Edit, len(items))
	for i, it := range items {
		edits[i] = &listing.Edit{Listing: listing.Listing{ID: it.listingID(), ProductID: it.productID(), Retailer: it.retailer()}}
		edits[i].Observe(new(it.observed(w.polledAt)))
	}
	return w.Postgres.InBatch(ctx, func(tx pipeline.Tx) error {
		if err := tx.SaveListings(ctx, edits); err != nil || !logged {
			return err
		}
		return tx.AppendChanges(ctx, listing.Entries(edits))
	})
}

// tidy does what PostgreSQL would soon do by itself, which would otherwise fall on whoever ran next.
func (w *workload) tidy(ctx context.Context, table string) error {
	if _, err := w.SQL.Exec(ctx, `VACUUM ANALYZE `+table); err != nil {
		return err
	}
	_, err := w.SQL.Exec(ctx, `CHECKPOINT`)
	return err
}

// reprice moves a price by up to 10%.
func (w *workload) reprice(it *item) item {
	it.price += (1 + w.below(it.price/10)) * (2*w.below(2) - 1)
	return *it
}

// round observes some of the listings in a random order, and a share of those have new prices.
func (w *workload) round(listings int, changedShare float64) (items []item, changed int) {
	w.polledAt = w.polledAt.Add(pollEvery)
	for _, i := range w.random.Perm(len(w.items))[:listings] {
		if w.random.Float64() < changedShare {
			w.reprice(&w.items[i])
			changed++
		}
		items = append(items, w.items[i])
	}
	return items, changed
}

// publish puts an observation of each item on raw-price-events.
func (w *workload) publish(ctx context.Context, items []item, at time.Time) error {
	var sending errgroup.Group
	sending.SetLimit(2)
	for chunk := range slices.Chunk(items, 20_000) {
		sending.Go(func() error {
			observations := make([]observation.Observation, len(chunk))
			for i, it := range chunk {
				if observations[i] = it.observed(at); w.bare {
					observations[i] = observation.Observation{Retailer: it.retailer(), At: at, Item: offer.Item{URL: it.link(), Currency: "USD", Price: money.Some(it.price)}}
				}
			}
			return w.Kafka.PublishObservations(ctx, observations)
		})
	}
	return sending.Wait()
}

// check fails unless a table has each item's price under its SKU.
func (w *workload) check(ctx context.Context, table string) error {
	var number int
	var price money.Minor
	rows, _ := w.SQL.Query(ctx, `SELECT right(sku, 8)::integer, price FROM `+table)
	tag, err := pgx.ForEachRow(rows, []any{&number, (*int64)(&price)}, func() error {
		if it := w.items[number]; price != it.price {
			return fmt.Errorf("%s ended at %d, and %d was sent", it.sku(), price, it.price)
		}
		return nil
	})
	if err == nil && tag.RowsAffected() != int64(len(w.items)) {
		err = fmt.Errorf("%d of %d listings are there", tag.RowsAffected(), len(w.items))
	}
	return err
}

func rate(count int, took time.Duration) float64 { return float64(count) / took.Seconds() }
