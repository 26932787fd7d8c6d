// Package postgres is the source of truth. It speaks in domain types, and writes a batch a statement.
package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"

	"lowtide/migrations"
	"lowtide/shared/login"
	"lowtide/shared/problem"
)

// DB is a pool of connections, opened as they are needed.
type DB struct {
	// Login is set before the first use, if the address does not say it all.
	Login login.Steps
	pool  *pgxpool.Pool
}

// Open takes a connection URL, with pgx's options.
func Open(ctx context.Context, url string) (*DB, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, fmt.Errorf("PostgreSQL's address: %w", err)
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = 5 * time.Second
	}
	// The pool pings a connection that has been idle. One that was dropped while the function was
	// frozen may never answer.
	config.PingTimeout = cmp.Or(config.PingTimeout, 2*time.Second)
	db := &DB{}
	config.BeforeConnect = db.logIn
	db.pool, err = pgxpool.NewWithConfig(ctx, config)
	return db, err
}

func (db *DB) logIn(ctx context.Context, config *pgx.ConnConfig) error {
	as, err := db.Login.For(ctx, net.JoinHostPort(config.Host, strconv.Itoa(int(config.Port))), config.User, config.Password)
	config.User, config.Password, config.TLSConfig = as.User, as.Password, as.Trusting(config.TLSConfig)
	return err
}

// Close ends the connections.
func (db *DB) Close() { db.pool.Close() }

// Ping fails unless the server answers.
func (db *DB) Ping(ctx context.Context) error { return db.pool.Ping(ctx) }

// Migrate brings the schema up to date. Several processes can call it at once.
func (db *DB) Migrate(ctx context.Context) error {
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 300))
	if err != nil {
		return err
	}
	handle := stdlib.OpenDBFromPool(db.pool)
	defer handle.Close()
	return migrations.Up(ctx, goose.DialectPostgres, handle, goose.WithSessionLocker(locker), goose.WithAllowOutofOrder(true))
}

// querier is a pool or a transaction.
type querier interface {
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
	Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error)
}

// collect returns a query's rows.
func collect[T any](ctx context.Context, q querier, scan pgx.RowToFunc[T], sql string, args ...any) ([]T, error) {
	rows, _ := q.Query(ctx, sql, args...) // CollectRows reports the error.
	return pgx.CollectRows(rows, scan)
}

// column picks one value of each row, to be a statement's array parameter.
func column[Row, Value any](rows []Row, pick func(Row) Value) []Value {
	values := make([]Value, len(rows))
	for i, row := range rows {
		values[i] = pick(row)
	}
	return values
}

// orNotFound turns the lack of a row into a problem that a caller may be shown.
func orNotFound(err error, format string, args ...any) error {
	if errors.Is(err, pgx.ErrNoRows) {
		return problem.NotFound.Errorf(format, args...)
	}
	return err
}
