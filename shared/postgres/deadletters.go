package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// UnsentLetters is the memory of deadletter.Once.
func (db *DB) UnsentLetters(ctx context.Context, digests [][]byte) ([]int, error) {
	return collect(ctx, db.pool, pgx.RowTo[int], `
		SELECT place - 1 FROM unnest($1::bytea[]) WITH ORDINALITY AS u(digest, place)
		WHERE NOT EXISTS (SELECT FROM dead_letters_sent s WHERE s.digest = u.digest) ORDER BY place`, digests)
}

// NoteLetters also forgets some whose records have left the topic, so the table needs no chore.
func (db *DB) NoteLetters(ctx context.Context, digests [][]byte) error {
	_, err := db.pool.Exec(ctx, `
		WITH forgotten AS (
			DELETE FROM dead_letters_sent WHERE digest IN (
				SELECT digest FROM dead_letters_sent WHERE sent_at < now() - interval '8 days' LIMIT 10000 FOR UPDATE SKIP LOCKED))
		INSERT INTO dead_letters_sent (digest) SELECT unnest($1::bytea[]) ORDER BY 1 ON CONFLICT DO NOTHING`, digests)
	return err
}
