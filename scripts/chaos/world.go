package main

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"lowtide/infra/local/apachekafka"
	"lowtide/infra/local/child"
	"lowtide/infra/local/services"
	"lowtide/shared/client"
	"lowtide/shared/config"
	"lowtide/shared/pace"
)

// world is the built program and its stores, each a process of its own.
type world struct {
	data     string
	stores   *services.Services
	kafka    *apachekafka.Broker
	handlers *child.Process
	// The handlers reach PostgreSQL through the cutter; sql goes there directly.
	cutter *cutter
	sql    *pgxpool.Pool
	api    client.Client
	stops  []func()
}

func (w *world) start(ctx context.Context) (err error) {
	if w.kafka, err = apachekafka.New(ctx, filepath.Join(w.data, "kafka")); err != nil {
		return err
	}
	// It starts often, and has little to do.
	w.kafka.JavaOptions = append(w.kafka.JavaOptions, "-XX:TieredStopAtLevel=1")
	if err := w.kafka.Start(ctx); err != nil {
		return err
	}
	w.stops = append(w.stops, func() { w.kafka.Stop(os.Kill) })
	elsewhere := config.Settings{KafkaBrokers: []string{w.kafka.Address}, S3Endpoint: "in lowtide up"}
	if w.stores, err = services.Start(ctx, filepath.Join(w.data, "stores"), elsewhere); err != nil {
		return err
	}
	w.stops = append(w.stops, w.stores.Stop)
	if w.sql, err = pgxpool.New(ctx, w.stores.Settings.PostgresURL); err != nil {
		return err
	}
	w.stops = append(w.stops, w.sql.Close)
	if w.cutter, err = newCutter(w.stores.Settings.PostgresURL); err != nil {
		return err
	}
	address, err := child.FreeAddress()
	w.api = client.Client{URL: "http://" + address, Token: rand.Text()}
	if err = errors.Join(err, w.startHandlers(ctx)); err == nil {
		w.stops = append(w.stops, func() { w.handlers.Stop(os.Kill) })
	}
	return err
}

func (w *world) stop() {
	for _, stop := range slices.Backward(w.stops) {
		stop()
	}
}

// folder is a place in the data of `lowtide up`.
func (w *world) folder(names ...string) string {
	return filepath.Join(append([]string{w.data, "lowtide"}, names...)...)
}

func (w *world) startHandlers(ctx context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	command := exec.Command(filepath.Join(filepath.Dir(self), "lowtide"), "up", "--data", w.folder(), "--listen", strings.TrimPrefix(w.api.URL, "http://"))
	command.Env = []string{
		"LOWTIDE_POSTGRES_URL=" + w.cutter.url.String(), "LOWTIDE_KAFKA_BROKERS=" + w.kafka.Address,
		"LOWTIDE_REDIS_URL=" + w.stores.Settings.RedisURL, "LOWTIDE_CLICKHOUSE_URL=" + w.stores.Settings.ClickHouseURL,
		"LOWTIDE_ADMIN_TOKEN=" + w.api.Token, "LOWTIDE_ALERT_WINDOW=1s", "LOWTIDE_RATES_URL=off",
		"AWS_EC2_METADATA_DISABLED=true", "AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test",
	}
	process, err := child.Start(ctx, command, filepath.Join(w.data, "lowtide.log"), func(ctx context.Context) error { return w.get(ctx, "/healthz") })
	if err == nil {
		w.handlers = process
	}
	return err
}

func (w *world) get(ctx context.Context, path string) error {
	_, err := client.Call[any](ctx, w.api, "GET "+path, nil)
	return err
}

// awaitRecovery returns once PostgreSQL and ClickHouse answer through the API again.
func (w *world) awaitRecovery(ctx context.Context) error {
	return errors.Join(
		eventually(ctx, 2*time.Minute, func(ctx context.Context) error { return w.get(ctx, "/products/1/history?limit=1") }),
		pace.Sleep(ctx, 500*time.Millisecond))
}

// eventually repeats a check until it passes, or returns its last failure.
func eventually(ctx context.Context, patience time.Duration, check func(context.Context) error) error {
	for started := time.Now(); ; {
		attempt, cancel := context.WithTimeout(ctx, max(patience, time.Minute))
		err := check(attempt)
		cancel()
		if err == nil || time.Since(started) > patience || pace.Sleep(ctx, 100*time.Millisecond+time.Since(started)/10) != nil {
			return err
		}
	}
}
