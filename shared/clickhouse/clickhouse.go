// Package clickhouse keeps price history.
package clickhouse

import (
	"context"
	"fmt"

	ch "github.com/ClickHouse/clickhouse-go/v2"
	"github.com/pressly/goose/v3"

	"lowtide/migrations"
)

// DB is a pool of connections, opened as they are needed.
type DB struct {
	conn    ch.Conn
	options *ch.Options
}

// Open takes an http, https or clickhouse URL.
func Open(url string) (*DB, error) {
	options, err := ch.ParseDSN(url)
	if err != nil {
		return nil, fmt.Errorf("ClickHouse's address: %w", err)
	}
	conn, err := ch.Open(options)
	return &DB{conn: conn, options: options}, err
}

// Close ends the connections.
func (db *DB) Close() { _ = db.conn.Close() }

// Ping fails unless the server answers.
func (db *DB) Ping(ctx context.Context) error { return db.conn.Ping(ctx) }

// Migrate brings the schema up to date.
func (db *DB) Migrate(ctx context.Context) error {
	handle := ch.OpenDB(db.options)
	defer handle.Close()
	return migrations.Up(ctx, goose.DialectClickHouse, handle)
}
