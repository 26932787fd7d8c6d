package postgres

import (
	"context"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"lowtide/shared/listing"
	"lowtide/shared/money"
	"lowtide/shared/pipeline"
)

// readRow is a listing as it was read, with its row's address and the transaction that wrote it.
// An update by address skips the index, and matches nothing if the row has been written since.
type readRow struct {
	listing.Listing
	address pgtype.TID
	writer  uint32
}

func (r *readRow) place() uint64 {
	return uint64(r.address.BlockNumber)<<16 | uint64(r.address.OffsetNumber)
}

const listingColumns = `l.ctid, l.xmin, l.id, l.product_id, l.retailer_id, l.sku, l.page, l.currency, l.price, l.shipping,
	l.availability, l.condition, l.version, l.seen_at, l.stale_at, l.source, l.stated_at, l.upload_id, l.trail, l.hold,
	l.digest, l.link_digest, l.standing`

// ListingsBySKU implements pipeline.Tx. In the order of the index, neighbours find their page at hand.
func (tx *Tx) ListingsBySKU(ctx context.Context, keys []pipeline.SKUKey) ([]listing.Edit, error) {
	keys = slices.Clone(keys)
	slices.SortFunc(keys, func(a, b pipeline.SKUKey) int {
		if a.Retailer != b.Retailer {
			return strings.Compare(a.Retailer, b.Retailer)
		}
		return strings.Compare(a.SKU, b.SKU)
	})
	keys = slices.Compact(keys)
	return tx.readListings(ctx, len(keys), `
		SELECT `+listingColumns+` FROM (SELECT unnest($1::text[]), unnest($2::text[])) AS k(retailer_id, sku)
		JOIN listings l ON l.retailer_id = k.retailer_id AND l.sku = k.sku AND l.sku <> ''`,
		column(keys, func(k pipeline.SKUKey) string { return k.Retailer }),
		column(keys, func(k pipeline.SKUKey) string { return k.SKU }))
}

// ListingsByPage implements pipeline.Tx. One scan for all the pages takes half the time of one for each,
// but cannot stop short in a page that a whole catalogue links to.
func (tx *Tx) ListingsByPage(ctx context.Context, keys []pipeline.PageKey) ([]listing.Edit, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	pages, limit := column(keys, func(k pipeline.PageKey) int64 { return int64(k.Page) }), 4*len(keys)+100
	var found []listing.Edit
	err := tx.sendPlanned(ctx, "bitmapscan", "indexscan", func(batch *pgx.Batch) {
		batch.Queue(`SELECT `+listingColumns+` FROM listings l WHERE l.page = ANY($1) LIMIT $2`, pages, limit).Query(func(rows pgx.Rows) (err error) {
			found, err = tx.scanListings(rows, len(keys))
			return err
		})
	})
	if err != nil || len(found) < limit {
		return found, err
	}
	const onPage = `SELECT ` + listingColumns + ` FROM listings l WHERE l.page = k.page AND l.retailer_id = k.retailer_id`
	return tx.readListings(ctx, len(keys), `
		SELECT DISTINCT ON (id) found.* FROM (SELECT DISTINCT * FROM unnest($1::text[], $2::bigint[])) AS k(retailer_id, page),
		LATERAL ((`+onPage+` AND l.sku = '') UNION ALL (`+onPage+` AND l.availability <> 'delisted' LIMIT 2) UNION ALL (`+onPage+` LIMIT 2)) found`,
		column(keys, func(k pipeline.PageKey) string { return k.Retailer }), pages)
}

// ListingsByID reads listings in order to change them.
func (tx *Tx) ListingsByID(ctx context.Context, ids []int64) ([]listing.Edit, error) {
	return tx.readListings(ctx, len(ids), `SELECT `+listingColumns+` FROM listings l WHERE l.id = ANY($1)`, ids)
}

// readListings runs a query for listingColumns, unless there are no keys to look for.
func (tx *Tx) readListings(ctx context.Context, keys int, sql string, args ...any) ([]listing.Edit, error) {
	if keys == 0 {
		return nil, nil
	}
	rows, _ := tx.Query(ctx, sql, args...)
	return tx.scanListings(rows, keys)
}

func (tx *Tx) scanListings(rows pgx.Rows, expected int) ([]listing.Edit, error) {
	var row readRow
	l := &row.Listing
	var standing pgtype.DriverBytes
	edits := make([]listing.Edit, 0, expected)
	if len(tx.read) == 0 {
		tx.read = make(map[int64]*readRow, expected)
	}
	_, err := pgx.ForEachRow(rows, []any{
		&row.address, &row.writer, &l.ID, &l.ProductID, wordIn(&l.Retailer), &l.SKU, (*int64)(&l.Page),
		wordIn(&l.Currency), (*amount)(&l.Price), (*amount)(&l.Shipping), wordIn(&l.Availability), wordIn(&l.Condition),
		&l.Version, &l.SeenAt, &l.StaleAt, wordIn(&l.Source), &l.StatedAt, &l.Upload, (*[]byte)(&l.Trail), &l.Hold,
		&l.Digest, &l.LinkDigest, &standing,
	}, func() error {
		l.Standing = listing.UnpackStanding(standing)
		// Callers keep the first copy of a listing that they are given, so its version is the one to check.
		if _, known := tx.read[l.ID]; !known {
			tx.read[l.ID] = new(row)
		}
		edits = append(edits, listing.Edit{Listing: *l})
		l.Hold = nil
		return nil
	})
	return edits, err
}

// word scans a text column that mostly repeats the row before, and then makes no new string.
type word[T ~string] struct{ target *T }

func wordIn[T ~string](target *T) word[T] { return word[T]{target} }

func (w word[T]) ScanBytes(text []byte) error {
	if string(*w.target) != string(text) {
		*w.target = T(text)
	}
	return nil
}

// amount is a bigint that is NULL when unknown.
type amount money.Maybe

func (a *amount) ScanInt64(v pgtype.Int8) error {
	*a = amount{Minor: money.Minor(v.Int64), Known: v.Valid}
	return nil
}

func (a amount) Int64Value() (pgtype.Int8, error) {
	return pgtype.Int8{Int64: int64(a.Minor), Valid: a.Known}, nil
}
