package postgres

import (
	"context"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"lowtide/shared/listing"
)

// edit is short for what every column below is picked from.
type edit = *listing.Edit

// NewListingIDs implements pipeline.Tx.
func (tx *Tx) NewListingIDs(ctx context.Context, count int) ([]int64, error) {
	if count == 0 {
		return nil, nil
	}
	return collect(ctx, tx, pgx.RowTo[int64], `SELECT nextval('listings_id_seq') FROM generate_series(1, $1)`, count)
}

// SaveListings implements pipeline.Tx.
func (tx *Tx) SaveListings(ctx context.Context, edits []*listing.Edit) error {
	var fresh, altered, confirmed []edit
	for _, e := range edits {
		switch _, stored := tx.read[e.ID]; {
		case !stored:
			fresh = append(fresh, e)
		case e.Altered:
			altered = append(altered, e)
		case e.Confirmed:
			confirmed = append(confirmed, e)
		}
	}
	if err := tx.insertListings(ctx, fresh); err != nil {
		return err
	}
	if err := tx.updateListings(ctx, altered); err != nil {
		return err
	}
	if err := tx.confirmListings(ctx, confirmed); err != nil {
		return err
	}
	if err := tx.saveReviews(ctx, edits); err != nil {
		return err
	}
	if err := tx.updateDetails(ctx, altered); err != nil {
		return err
	}
	return tx.describeProducts(ctx, fresh, altered)
}

// The two lists below stay in step with timeArrays and stateArrays.
const (
	timeColumns  = `seen_at, stale_at, stated_at, upload_id`
	timeParams   = `$3::timestamptz[], $4::timestamptz[], $5::timestamptz[], $6::bigint[]`
	stateColumns = `product_id, sku, page, currency, price, shipping, availability, condition, version, source, trail, hold, digest, link_digest, standing`
	stateParams  = `$7::bigint[], $8::text[], $9::bigint[], $10::text[], $11::bigint[], $12::bigint[], $13::text[], $14::text[],
		$15::integer[], $16::text[], $17::bytea[], $18::jsonb[], $19::bigint[], $20::bigint[], $21::bytea[]`
)

func timeArrays(edits []edit) []any {
	return []any{
		column(edits, func(e edit) time.Time { return e.SeenAt }),
		column(edits, func(e edit) time.Time { return e.StaleAt }),
		column(edits, func(e edit) time.Time { return e.StatedAt }),
		column(edits, func(e edit) int64 { return e.Upload }),
	}
}

func stateArrays(edits []edit) []any {
	return append(timeArrays(edits),
		column(edits, func(e edit) int64 { return e.ProductID }),
		column(edits, func(e edit) string { return e.SKU }),
		column(edits, func(e edit) int64 { return int64(e.Page) }),
		column(edits, func(e edit) string { return string(e.Currency) }),
		column(edits, func(e edit) amount { return amount(e.Price) }),
		column(edits, func(e edit) amount { return amount(e.Shipping) }),
		column(edits, func(e edit) string { return string(e.Availability) }),
		column(edits, func(e edit) string { return string(e.Condition) }),
		column(edits, func(e edit) int32 { return e.Version }),
		column(edits, func(e edit) string { return string(e.Source) }),
		column(edits, func(e edit) []byte { return e.Trail }),
		column(edits, func(e edit) *listing.Hold { return e.Hold }),
		column(edits, func(e edit) int64 { return e.Digest }),
		column(edits, func(e edit) int64 { return e.LinkDigest }),
		column(edits, func(e edit) []byte { return e.Standing.Pack() }),
	)
}

func (tx *Tx) insertListings(ctx context.Context, edits []edit) error {
	if len(edits) == 0 {
		return nil
	}
	keys := []any{column(edits, func(e edit) int64 { return e.ID }), column(edits, func(e edit) string { return e.Retailer })}
	if _, err := tx.Exec(ctx, `
		INSERT INTO listings (id, retailer_id, `+timeColumns+`, `+stateColumns+`)
		SELECT * FROM unnest($1::bigint[], $2::text[], `+timeParams+`, `+stateParams+`)`,
		append(keys, stateArrays(edits)...)...); err != nil {
		return err
	}
	return tx.insertDetails(ctx, edits)
}

func (tx *Tx) updateListings(ctx context.Context, edits []edit) error {
	return tx.updateRead(ctx, edits, timeColumns+`, `+stateColumns, timeParams+`, `+stateParams, stateArrays(edits))
}

func (tx *Tx) confirmListings(ctx context.Context, edits []edit) error {
	return tx.updateRead(ctx, edits, timeColumns, timeParams, timeArrays(edits))
}

// updateRead sets columns in the very rows that this transaction read, or fails with errOvertaken.
func (tx *Tx) updateRead(ctx context.Context, edits []edit, columns, params string, arrays []any) error {
	if len(edits) == 0 {
		return nil
	}
	versions := column(edits, func(e edit) rowVersion { return tx.read[e.ID] })
	keys := []any{
		column(versions, func(v rowVersion) pgtype.TID { return v.address }),
		column(versions, func(v rowVersion) uint32 { return v.writer }),
	}
	tag, err := tx.Exec(ctx, `
		UPDATE listings l SET (`+columns+`) = (`+qualified("u", columns)+`)
		FROM unnest($1::tid[], $2::xid[], `+params+`) AS u(address, writer, `+columns+`)
		WHERE l.ctid = u.address AND l.xmin = u.writer`,
		append(keys, arrays...)...)
	if err == nil && tag.RowsAffected() != int64(len(edits)) {
		return errOvertaken
	}
	return err
}

func qualified(table, columns string) string {
	return table + "." + strings.ReplaceAll(columns, ", ", ", "+table+".")
}
