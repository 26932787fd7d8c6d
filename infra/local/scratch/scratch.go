// Package scratch runs the pipeline on a PostgreSQL of its own that is thrown away afterwards.
package scratch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"time"

	"lowtide/infra/local/services"
	"lowtide/shared/change"
	"lowtide/shared/config"
	"lowtide/shared/deadletter"
	"lowtide/shared/match/dataset"
	"lowtide/shared/money"
	"lowtide/shared/observation"
	"lowtide/shared/offer"
	"lowtide/shared/pipeline"
	"lowtide/shared/postgres"
	"lowtide/shared/retailer"
)

const batchSize = 2000

// Database is a scratch catalogue.
type Database struct {
	DB       *postgres.DB
	services *services.Services
	// shops gives each name in a file an ID that a retailer may have.
	shops map[string]retailer.Retailer
}

// Start never uses a server that the settings name.
func Start(ctx context.Context) (*Database, error) {
	folder, err := os.MkdirTemp("", "lowtide-scratch-")
	if err != nil {
		return nil, err
	}
	const unused = "unused" // a service that has an address is not started
	running, err := services.Start(ctx, folder, config.Settings{RedisURL: unused, ClickHouseURL: unused, S3Endpoint: unused, KafkaBrokers: []string{unused}})
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(folder))
	}
	d := &Database{services: running, shops: map[string]retailer.Retailer{}}
	if d.DB, err = postgres.Open(ctx, running.Settings.PostgresURL); err == nil {
		err = d.DB.Migrate(ctx)
	}
	if err != nil {
		d.Stop()
		return nil, err
	}
	return d, nil
}

// Stop ends the server and deletes its data.
func (d *Database) Stop() {
	d.DB.Close()
	d.services.Stop()
	_ = os.RemoveAll(d.services.Data)
}

// Group sends offers through the pipeline in order, and returns the product that each ends up in.
func (d *Database) Group(ctx context.Context, offers []dataset.Offer) ([]int64, error) {
	if err := d.load(ctx, offers); err != nil {
		return nil, err
	}
	return d.Products(ctx, offers)
}

// Products returns the product that each of some stored offers is in.
func (d *Database) Products(ctx context.Context, offers []dataset.Offer) ([]int64, error) {
	keys := make([]pipeline.SKUKey, len(offers))
	for i, o := range offers {
		keys[i] = pipeline.SKUKey{Retailer: d.shops[o.Listing.Retailer].ID, SKU: o.SKU}
	}
	products := make([]int64, len(offers))
	return products, d.DB.InBatch(ctx, func(tx pipeline.Tx) error {
		listings, err := tx.ListingsBySKU(ctx, keys)
		productOf := map[pipeline.SKUKey]int64{}
		for _, l := range listings {
			productOf[pipeline.SKUKey{Retailer: l.Retailer, SKU: l.SKU}] = l.ProductID
		}
		for i, key := range keys {
			products[i] = productOf[key]
		}
		return err
	})
}

func (d *Database) load(ctx context.Context, offers []dataset.Offer) error {
	p := pipeline.Pipeline{Store: d.DB, Relay: change.Relay{Outbox: d.DB, Topic: nowhere{}, Cache: nowhere{}}, DeadLetters: nowhere{}}
	for batch := range slices.Chunk(offers, batchSize) {
		records := make([]deadletter.Record, len(batch))
		for i := range batch {
			var err error
			if records[i], err = d.record(ctx, &batch[i]); err != nil {
				return err
			}
		}
		if err := p.Process(ctx, records); err != nil {
			return err
		}
	}
	return nil
}

func (d *Database) record(ctx context.Context, o *dataset.Offer) (deadletter.Record, error) {
	seen, err := d.Observation(ctx, o)
	if err != nil {
		return deadletter.Record{}, err
	}
	value, err := seen.Encode()
	return deadletter.Record{Key: []byte(o.SKU), Stamped: seen.At, Value: value}, err
}

// Observation returns an offer as a feed would give it now, and registers its retailer.
func (d *Database) Observation(ctx context.Context, o *dataset.Offer) (observation.Observation, error) {
	l := &o.Listing
	seen := observation.Observation{
		Item: offer.Item{SKU: o.SKU, Details: l.Details, Price: l.Price, Currency: cmp.Or(l.Currency, "USD")},
		At:   time.Now().Truncate(time.Millisecond), Source: offer.Feed,
	}
	if !l.Price.Known {
		seen.Availability = offer.QuoteOnly
	}
	var err error
	seen.Retailer, err = d.register(ctx, l.Retailer, seen.Currency)
	return seen, err
}

func (d *Database) register(ctx context.Context, name string, currency money.Currency) (string, error) {
	shop, known := d.shops[name]
	if shop.Accepts(currency) {
		return shop.ID, nil
	}
	save := d.DB.UpdateRetailer
	if !known {
		shop, save = retailer.Retailer{ID: "shop-" + strconv.Itoa(len(d.shops)), Country: "US"}, d.DB.AddRetailer
	}
	shop.Currencies = append(shop.Currencies, currency)
	d.shops[name] = shop
	return shop.ID, save(ctx, shop)
}

// nowhere stands for the topics and the cache, which nobody here reads.
type nowhere struct{}

func (nowhere) PublishChanges(context.Context, []change.Entry) error { return nil }
func (nowhere) Evict(context.Context, []int64) error                 { return nil }

func (nowhere) SendDeadLetters(_ context.Context, letters []deadletter.Letter) error {
	return fmt.Errorf("the offer with SKU %.40q cannot be used: %s", letters[0].Key, letters[0].Reason.Message)
}
