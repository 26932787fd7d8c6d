package readbench

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/change"
	"lowtide/shared/listing"
	"lowtide/shared/money"
	"lowtide/shared/pipeline"
	"lowtide/shared/retailer"
)

// Every listing changes its price each month for a year, and those of one product in charted do so daily.
const charted = 500

// seed stores the catalogue as the pipeline would leave it, without the matching.
func (b *bench) seed(ctx context.Context) error {
	for i := range retailers {
		if err := b.Postgres.AddRetailer(ctx, retailer.Retailer{ID: shop(i), Country: "US", Currencies: []money.Currency{"USD"}}); err != nil {
			return err
		}
	}
	_, err := b.SQL.CopyFrom(ctx, pgx.Identifier{"products"}, []string{"id", "title", "brand", "category", "image_url"},
		pgx.CopyFromSlice(len(b.products), func(i int) ([]any, error) {
			p := &b.products[i]
			return []any{p.id, p.Title, p.Brand, p.Category, ""}, nil
		}))
	for products := range slices.Chunk(b.products, 5000) {
		var edits []*listing.Edit
		for i := range products {
			for _, l := range products[i].listings {
				edits = append(edits, &listing.Edit{Listing: l, Details: &products[i].Details, Changes: []change.Change{{Version: 1, Terms: l.Terms, ObservedAt: l.SeenAt}}})
			}
		}
		if err == nil {
			err = b.save(ctx, edits)
		}
	}
	return err
}

// save commits edits with their entries in the change log. No cache holds them yet.
func (b *bench) save(ctx context.Context, edits []*listing.Edit) error {
	entries := listing.Entries(edits)
	entries[0].Products = nil
	return b.Postgres.InBatch(ctx, func(tx pipeline.Tx) error {
		return errors.Join(tx.SaveListings(ctx, edits), tx.AppendChanges(ctx, entries))
	})
}

// index runs the real indexer until it has read the whole log.
func (b *bench) index(ctx context.Context) (time.Duration, error) {
	started := time.Now()
	for behind := true; behind; time.Sleep(10 * time.Millisecond) {
		if err := errors.Join(b.Postgres.IndexForSearch(ctx), b.SQL.QueryRow(ctx, `
			SELECT EXISTS (SELECT FROM change_log l, search_cursor c WHERE (l.xid, l.id, l.size) > (c.xid, c.id, c.read))`).Scan(&behind)); err != nil {
			return 0, err
		}
	}
	took := time.Since(started)
	_, err := b.SQL.Exec(ctx, `VACUUM ANALYZE`)
	return took, err
}

func (b *bench) seedHistory(ctx context.Context, now time.Time) error {
	for month := range 12 {
		for products := range slices.Chunk(b.products, 200*charted) {
			if err := b.ClickHouse.AppendHistory(ctx, monthOf(products, month, now)); err != nil {
				return err
			}
		}
	}
	return nil
}

func monthOf(products []product, month int, now time.Time) (changes []change.Change) {
	for i, p := range products {
		days := 1
		if i%charted == 0 {
			days = 30
		}
		for _, l := range p.listings {
			for version := 30 * month; version < 30*month+days; version++ {
				c := change.Change{ListingID: l.ID, Version: int32(version + 1), Terms: l.Terms, ObservedAt: now.Add(time.Duration(version-360) * day)}
				c.Price.Minor += money.Minor(version % 7)
				changes = append(changes, c)
			}
		}
	}
	return changes
}
