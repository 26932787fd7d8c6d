package postgres

import "context"

// AfterRestore sets a database that was restored from a backup apart from the one that went on
// without it. IDs given out since the backup live on in shoppers' signed links and in history, so none
// may be given out again; and nothing that Redis holds may be believed.
//
// The leap grows with the time, so that restoring one backup twice also gives two ranges. The integer
// sequences number only reviews, which nothing outside the database names for long.
func (db *DB) AfterRestore(ctx context.Context) error {
	_, err := db.pool.Exec(ctx, `
		WITH renamed AS (UPDATE deployment SET id = DEFAULT)
		SELECT setval(format('%I.%I', schemaname, sequencename), coalesce(last_value, 0) + CASE data_type
			WHEN 'bigint'::regtype THEN 1000 * extract(epoch FROM now())::bigint ELSE 10000000 END)
		FROM pg_sequences WHERE schemaname = current_schema() AND sequencename NOT LIKE 'goose%'`)
	return err
}
