// Package clickhouse keeps price history.
package clickhouse

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	ch "github.com/ClickHouse/clickhouse-go/v2"
	"github.com/pressly/goose/v3"

	"lowtide/migrations"
	"lowtide/shared/login"
)

// DB is a pool of connections, opened as they are needed.
type DB struct {
	// Login is set before the first use, if the address does not say it all.
	Login   login.Steps
	conn    ch.Conn
	options *ch.Options
}

// Open takes an http, https or clickhouse URL.
func Open(url string) (*DB, error) {
	// The driver refuses https unless it is also told to use TLS.
	if base, query, _ := strings.Cut(url, "?"); strings.HasPrefix(url, "https://") {
		url = base + "?secure=true&" + query
	}
	options, err := ch.ParseDSN(url)
	if err != nil {
		return nil, fmt.Errorf("ClickHouse's address: %w", err)
	}
	// Shorter than the 350 seconds after which a VPC forgets a frozen function's idle connection.
	options.ConnMaxLifetime = cmp.Or(options.ConnMaxLifetime, 5*time.Minute)
	db := &DB{options: options}
	options.DialStrategy = func(ctx context.Context, id int, given *ch.Options, dial ch.Dial) (ch.DialResult, error) {
		current, err := db.logIn(ctx, *given)
		if err != nil {
			return ch.DialResult{}, err
		}
		return ch.DefaultDialStrategy(ctx, id, current, dial)
	}
	db.conn, err = ch.Open(options)
	return db, err
}

func (db *DB) logIn(ctx context.Context, options ch.Options) (*ch.Options, error) {
	as, err := db.Login.For(ctx, options.Addr[0], options.Auth.Username, options.Auth.Password)
	options.Auth.Username, options.Auth.Password, options.TLS = as.User, as.Password, as.Trusting(options.TLS)
	return &options, err
}

// Close ends the connections.
func (db *DB) Close() { _ = db.conn.Close() }

// Ping fails unless the server answers.
func (db *DB) Ping(ctx context.Context) error { return db.conn.Ping(ctx) }

// Migrate brings the schema up to date.
func (db *DB) Migrate(ctx context.Context) error {
	options, err := db.logIn(ctx, *db.options)
	if err != nil {
		return err
	}
	handle := ch.OpenDB(options)
	defer handle.Close()
	return migrations.Up(ctx, goose.DialectClickHouse, handle)
}
