package alertbench

import (
	"context"
	"math/rand/v2"

	"github.com/jackc/pgx/v5"

	"lowtide/scripts/bench/lab"
	"lowtide/shared/change"
	"lowtide/shared/money"
	"lowtide/shared/offer"
)

const listPrice = 100_00

// workload has, for each two alerts, a product at two shops; and for each four, a shopper.
// Targets lie 5% to 40% below the list price.
type workload struct {
	*lab.Lab
	random *rand.Rand
	// unchanged are the products that no window has had yet, in a random order.
	unchanged []int
}

func seed(ctx context.Context, l *lab.Lab, alerts int) (*workload, error) {
	w := &workload{Lab: l, random: rand.New(rand.NewPCG(1, 2))}
	w.unchanged = w.random.Perm(alerts / 2)
	sizes := pgx.NamedArgs{"alerts": alerts, "products": alerts / 2, "shoppers": alerts / 4, "price": listPrice}
	for _, statement := range []string{
		`INSERT INTO retailers VALUES ('shop-0', 'US', '{USD}', ''), ('shop-1', 'US', '{USD}', '')`,
		`INSERT INTO listings (id, product_id, page, digest, link_digest, upload_id, seen_at, stale_at, stated_at, price, version,
			retailer_id, sku, currency, availability, condition, source)
		SELECT n + 1, n % @products + 1, n, 1, 1, 0, now(), now() + '2 days', now(), @price, 1, 'shop-' || n / @products, n, 'USD', 'in_stock', 'new', 'feed'
		FROM generate_series(0, 2 * @products - 1) n`,
		`INSERT INTO listing_details (listing_id, url, title) SELECT id, 'https://shop.example/' || id, 'Item ' || product_id FROM listings`,
		`INSERT INTO products (id, title, brand, category, image_url) SELECT n, 'Item ' || n, '', '', '' FROM generate_series(1, @products) n`,
		`INSERT INTO shoppers (email, user_id) SELECT n || '@shoppers.example', '' FROM generate_series(1, @shoppers) n`,
		`INSERT INTO channels (shopper_id, kind, address, host, secret, public_key) SELECT id, 'email', email, '', '', '' FROM shoppers`,
		`INSERT INTO alerts (shopper_id, listing_id, product_id, target_price, percent, days, include_used, rearm, state, kind, currency)
		SELECT n % @shoppers + 1, product, product, @price::int * (6000 + (hashint8(-n::bigint - @alerts) & 2147483647) % 3500) / 10000, 0, 0, false, false, 'active', 'target', 'USD'
		FROM generate_series(1, @alerts) n, LATERAL (SELECT (hashint4(n) & 2147483647) % @products + 1 AS product) p`,
		`CREATE TABLE plain_notifications (alert_id bigint, shopper_id bigint, price bigint)`,
		`VACUUM ANALYZE`,
		`CHECKPOINT`,
	} {
		if _, err := l.SQL.Exec(ctx, statement, sizes); err != nil {
			return nil, err
		}
	}
	return w, nil
}

// reprice gives one listing of each of some products a price in a range, and returns the changes.
func (w *workload) reprice(ctx context.Context, count int, lowest, highest money.Minor) ([]change.Change, error) {
	changes, ids, prices := make([]change.Change, count), make([]int64, count), make([]int64, count)
	for i, product := range w.unchanged[:count] {
		ids[i], prices[i] = int64(product+1), int64(lowest)+w.random.Int64N(int64(highest-lowest))
		changes[i] = change.Change{ListingID: ids[i], ProductID: ids[i], Terms: offer.Terms{
			Currency: "USD", Price: money.Some(money.Minor(prices[i])), Availability: offer.InStock, Condition: offer.New,
		}}
	}
	w.unchanged = w.unchanged[count:]
	_, err := w.SQL.Exec(ctx, `
		UPDATE listings l SET price = n.price, version = 2 FROM unnest($1::bigint[], $2::bigint[]) AS n(id, price) WHERE l.id = n.id`, ids, prices)
	return changes, err
}
