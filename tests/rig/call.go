package rig

import (
	"bytes"
	"context"
	"encoding/json"
	"os/exec"
	"testing"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/caarlos0/env/v11"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/client"
	"lowtide/shared/config"
	"lowtide/shared/stores"
)

// Admin calls the API with the admin token.
func (l *Lowtide) Admin() client.Client {
	return client.Client{URL: l.Env["LOWTIDE_URL"], Token: l.Env["LOWTIDE_ADMIN_TOKEN"]}
}

// Call makes a request as the admin, such as "GET /compare?gtin=…", that must succeed.
func Call[Answer any](t require.TestingT, l *Lowtide, request string, body any) Answer {
	answer, err := client.Call[Answer](context.Background(), l.Admin(), request, body)
	require.NoError(t, err, request)
	return answer
}

// Try runs the CLI against this Lowtide.
func (l *Lowtide) Try(args ...string) (stdout, stderr string, err error) {
	var out, complaints bytes.Buffer
	command := exec.Command(Program, args...)
	command.Env = Environment("LOWTIDE_URL="+l.Env["LOWTIDE_URL"], "LOWTIDE_ADMIN_TOKEN="+l.Env["LOWTIDE_ADMIN_TOKEN"])
	command.Stdout, command.Stderr = &out, &complaints
	err = command.Run()
	return out.String(), complaints.String(), err
}

// Run runs a command that must succeed, and returns what it printed.
func (l *Lowtide) Run(t require.TestingT, args ...string) string {
	stdout, stderr, err := l.Try(args...)
	require.NoError(t, err, stderr)
	return stdout
}

// RunJSON is Run with --json.
func RunJSON[Answer any](t require.TestingT, l *Lowtide, args ...string) (answer Answer) {
	require.NoError(t, json.Unmarshal([]byte(l.Run(t, append(args, "--json")...)), &answer))
	return answer
}

// Database connects to this Lowtide's PostgreSQL until the test ends.
func (l *Lowtide) Database(t *testing.T) *pgx.Conn {
	conn, err := pgx.Connect(t.Context(), l.Env["LOWTIDE_POSTGRES_URL"])
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

// History connects to this Lowtide's ClickHouse until the test ends.
func (l *Lowtide) History(t *testing.T) clickhouse.Conn {
	options, err := clickhouse.ParseDSN(l.Env["LOWTIDE_CLICKHOUSE_URL"])
	require.NoError(t, err)
	conn, err := clickhouse.Open(options)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// Connect opens the stores as a function would, with settings that a test can adjust.
func (l *Lowtide) Connect(t *testing.T, adjustments ...func(*config.Settings)) *stores.Stores {
	settings, err := env.ParseAsWithOptions[config.Settings](env.Options{Prefix: config.Prefix, Environment: l.Env})
	require.NoError(t, err)
	settings.Currency, settings.RatesURL = "USD", config.Off
	for _, adjust := range adjustments {
		adjust(&settings)
	}
	clients, err := stores.Open(t.Context(), settings)
	require.NoError(t, err)
	t.Cleanup(clients.Close)
	return clients
}

// Eventually repeats a check until it passes. The limit is only there to end a test that has failed.
func Eventually(t *testing.T, check func(t *assert.CollectT)) {
	t.Helper()
	require.EventuallyWithT(t, check, 90*time.Second, 50*time.Millisecond)
}
