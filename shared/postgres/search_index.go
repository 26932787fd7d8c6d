package postgres

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/change"
	"lowtide/shared/money"
	"lowtide/shared/search"
)

const (
	// indexStep keeps a transaction short, since readers of the change log wait for it.
	indexStep = 2000
	// indexTurn is how long one call goes on, so that it ends before its function does.
	indexTurn = 3 * time.Second
	// While prices pour in, indexing rests this many times as long as it works, unless it is maxIndexLag behind.
	restFactor  = 4
	maxIndexLag = time.Minute
)

// IndexForSearch brings the search tables up to date, or nearer to it. Copies can run at once.
func (db *DB) IndexForSearch(ctx context.Context) error {
	for until := time.Now().Add(indexTurn); time.Now().Before(until); {
		var due, pouring, more bool
		err := db.pool.QueryRow(ctx, `
			SELECT (oldest IS NOT NULL OR EXISTS (SELECT FROM search_queue)) AND rest_until < now(),
				coalesce(oldest > now() - $1::interval AND (SELECT max(logged_at) FROM change_log) > now() - interval '500 ms', false)
			FROM search_cursor c LEFT JOIN LATERAL (
				SELECT logged_at AS oldest FROM change_log l
				WHERE changes IS NOT NULL AND (l.xid, l.id) >= (c.xid, c.id) AND (l.id <> c.id OR size > c.read)
				ORDER BY l.xid, l.id LIMIT 1) unread ON true`, pgx.QueryExecModeExec, maxIndexLag).Scan(&due, &pouring)
		if err == nil && due {
			err = db.inTx(ctx, func(tx *Tx) (err error) {
				more, err = tx.indexStep(ctx, pouring)
				return err
			})
		}
		if err != nil || !more {
			return err
		}
	}
	return nil
}

func (tx *Tx) indexStep(ctx context.Context, pouring bool) (more bool, err error) {
	// The cursor is read by a statement of its own, which sees what the lock's last holder did.
	var locked bool
	if err := tx.QueryRow(ctx, `SELECT pg_try_advisory_xact_lock(hashtext('lowtide search'))`).Scan(&locked); err != nil || !locked {
		return false, err
	}
	var cursor change.Cursor
	if err := tx.QueryRow(ctx, `SELECT xid, id, read FROM search_cursor`).Scan(&cursor.Transaction, &cursor.Entry, &cursor.Read); err != nil {
		return false, err
	}
	page, err := readChanges(ctx, tx, cursor, indexStep)
	if err != nil {
		return false, err
	}
	backlog := search.BacklogOf(page.Changes)
	described, err := collect(ctx, tx, pgx.RowTo[int64], `
		WITH taken AS (DELETE FROM search_queue WHERE id = ANY(ARRAY(SELECT id FROM search_queue ORDER BY id LIMIT 10)) RETURNING listings)
		SELECT l.product_id FROM taken, unnest(listings) AS k(id) JOIN listings l USING (id)`)
	if err != nil {
		return false, err
	}
	if err := tx.indexWords(ctx, append(backlog.Products, described...)); err != nil {
		return false, err
	}
	if err := tx.indexOffers(ctx, backlog); err != nil {
		return false, err
	}
	rest := 0
	if pouring && page.Full {
		rest = restFactor
	}
	_, err = tx.Exec(ctx, `
		UPDATE search_cursor SET (xid, id, read) = ($1, $2, $3),
			rest_until = clock_timestamp() + least(interval '2 seconds', $4::integer * (clock_timestamp() - now()))`,
		page.Next.Transaction, page.Next.Entry, page.Next.Read, rest)
	return page.Full || len(described) > 0, err
}

// facetsOf is an offer's product's. A product that a listing has only just joined may have none yet.
const facetsOf = `coalesce((SELECT facets FROM search_products p WHERE p.product_id = o.product_id), '')`

func (tx *Tx) indexWords(ctx context.Context, products []int64) error {
	if len(products) == 0 {
		return nil
	}
	slices.Sort(products)
	products = slices.Compact(products)
	titles, texts := map[int64]string{}, map[int64][]search.Text{}
	var id int64
	var title string
	var t search.Text
	rows, _ := tx.Query(ctx, `
		SELECT k.id, p.title, d.title, d.brand, d.category, d.mpn, d.gtin, d.attributes FROM unnest($1::bigint[]) AS k(id)
		JOIN products p ON p.id = k.id JOIN listings l ON l.product_id = k.id JOIN listing_details d ON d.listing_id = l.id`, products)
	if _, err := pgx.ForEachRow(rows, []any{&id, &title, &t.Title, &t.Brand, &t.Category, &t.MPN, &t.GTIN, &t.Attributes}, func() error {
		titles[id], texts[id] = title, append(texts[id], t)
		t.Attributes = nil
		return nil
	}); err != nil {
		return err
	}
	var words []string
	documents := column(products, func(id int64) search.Document {
		d := search.Describe(titles[id], texts[id])
		words = append(words, d.Words...)
		return d
	})
	slices.Sort(words)
	var writes pgx.Batch
	// A product that has lost all its listings keeps a row with no terms.
	writes.Queue(`
		INSERT INTO search_products AS p SELECT id, wordiness, array_to_tsvector(string_to_array(terms, ' ')), array_to_tsvector(string_to_array(facets, ' '))
		FROM unnest($1::bigint[], $2::bigint[], $3::text[], $4::text[]) AS u(id, wordiness, terms, facets)
		ON CONFLICT (product_id) DO UPDATE SET wordiness = excluded.wordiness, terms = excluded.terms, facets = excluded.facets
		WHERE (p.wordiness, p.terms) <> (excluded.wordiness, excluded.terms)`, products,
		column(documents, func(d search.Document) int64 { return d.Wordiness }),
		column(documents, func(d search.Document) string { return strings.Join(d.Terms, " ") }),
		column(documents, func(d search.Document) string { return strings.Join(d.Facets, " ") }))
	writes.Queue(`
		UPDATE search_offers o SET facets = `+facetsOf+`
		WHERE o.product_id = ANY($1) AND facets <> `+facetsOf, products)
	writes.Queue(`
		INSERT INTO search_words SELECT w, with_a_letter_less(w) FROM unnest($1::text[]) w
		WHERE NOT EXISTS (SELECT FROM search_words WHERE word = w)`, slices.Compact(words))
	return tx.SendBatch(ctx, &writes).Close()
}

type indexedOffer struct {
	product, listing, fall           int64
	retailer, currency, availability string
	price                            money.Maybe
	fellAt                           *time.Time
}

func (tx *Tx) indexOffers(ctx context.Context, backlog search.Backlog) error {
	now := time.Now()
	offers, err := collect(ctx, tx, func(row pgx.CollectableRow) (o indexedOffer, err error) {
		var trail []byte
		err = row.Scan(&o.product, &o.listing, &o.retailer, &o.currency, &o.availability, (*amount)(&o.price), &trail)
		o.fall, o.fellAt = search.Drop(o.price, trail, now)
		return o, err
	}, `SELECT product_id, id, retailer_id, CASE WHEN price IS NULL THEN '' ELSE currency END, availability, price, trail
		FROM listings WHERE id = ANY($1)`, backlog.Listings)
	if err != nil {
		return err
	}
	var writes pgx.Batch
	writes.Queue(`
		DELETE FROM search_offers o WHERE product_id = ANY($1)
		AND product_id <> (SELECT product_id FROM listings WHERE id = o.listing_id)`, backlog.Left)
	writes.Queue(`
		INSERT INTO search_offers AS o
		SELECT *, `+facetsOf+`
		FROM unnest($1::bigint[], $2::bigint[], $3::bigint[], $4::bigint[], $5::timestamptz[], $6::text[], $7::text[], $8::text[]) AS o(product_id)
		ON CONFLICT (product_id, listing_id) DO UPDATE
		SET (price, fall, fell_at, currency, availability) = (excluded.price, excluded.fall, excluded.fell_at, excluded.currency, excluded.availability)
		WHERE (o.price, o.fall, o.fell_at, o.currency, o.availability)
			IS DISTINCT FROM (excluded.price, excluded.fall, excluded.fell_at, excluded.currency, excluded.availability)`,
		column(offers, func(o indexedOffer) int64 { return o.product }),
		column(offers, func(o indexedOffer) int64 { return o.listing }),
		column(offers, func(o indexedOffer) int64 { return int64(o.price.Minor) }),
		column(offers, func(o indexedOffer) int64 { return o.fall }),
		column(offers, func(o indexedOffer) *time.Time { return o.fellAt }),
		column(offers, func(o indexedOffer) string { return o.retailer }),
		column(offers, func(o indexedOffer) string { return o.currency }),
		column(offers, func(o indexedOffer) string { return o.availability }))
	return tx.SendBatch(ctx, &writes).Close()
}

// ForgetDrops ends the drops that are older than search.DropMemory.
func (db *DB) ForgetDrops(ctx context.Context) error {
	const batch = 10_000
	for {
		tag, err := db.pool.Exec(ctx, `
			UPDATE search_offers SET fall = 0, fell_at = NULL WHERE ctid = ANY(ARRAY(
				SELECT ctid FROM search_offers WHERE fell_at < now() - $1::interval LIMIT $2 FOR UPDATE SKIP LOCKED))`, search.DropMemory, batch)
		if err != nil || tag.RowsAffected() < batch {
			return err
		}
	}
}
