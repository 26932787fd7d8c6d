package postgres

import "context"

// HasGivenOut reports whether this database has come as far as a listing's ID.
func (db *DB) HasGivenOut(ctx context.Context, listing int64) (given bool, err error) {
	err = db.pool.QueryRow(ctx, `SELECT $1 <= CASE WHEN is_called THEN last_value ELSE 0 END FROM listings_id_seq`, listing).Scan(&given)
	return given, err
}

// AfterRestore sets a database that was restored from a backup apart from the one that went on
// without it, as far as lastListing. IDs given out since the backup live on in shoppers' signed links
// and in history, so none may be given out again; and nothing that Redis holds may be believed.
//
// The leap grows with the time, so that restoring one backup twice also gives two ranges. The integer
// sequences number only reviews, which nothing outside the database names for long.
func (db *DB) AfterRestore(ctx context.Context, lastListing int64) error {
	_, err := db.pool.Exec(ctx, `
		WITH renamed AS (UPDATE deployment SET id = DEFAULT)
		SELECT setval(format('%I.%I', schemaname, sequencename), CASE data_type
			WHEN 'bigint'::regtype THEN greatest(last_value, $1) + 1000 * extract(epoch FROM now())::bigint
			ELSE coalesce(last_value, 0) + 10000000 END)
		FROM pg_sequences WHERE schemaname = current_schema() AND sequencename NOT LIKE 'goose%'`, lastListing)
	return err
}
