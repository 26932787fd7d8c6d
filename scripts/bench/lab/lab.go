// Package lab gives a benchmark real, empty services with durability on, and no function running.
package lab

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"slices"

	"github.com/caarlos0/env/v11"
	"github.com/jackc/pgx/v5/pgxpool"

	"lowtide/infra/local/services"
	"lowtide/infra/local/triggers"
	"lowtide/shared/config"
	"lowtide/shared/stores"
)

// Lab is one set of services.
type Lab struct {
	*stores.Stores
	// SQL is for baselines, seeding and checks.
	SQL *pgxpool.Pool
	// Data is a folder that is removed at the end.
	Data string

	closers []func()
}

// Start always starts servers of its own, whatever the environment names.
// Given brokers, it uses those in place of the embedded one.
func Start(ctx context.Context, brokers ...string) (l *Lab, err error) {
	l = &Lab{}
	if err = l.start(ctx, brokers); err != nil {
		l.Close()
	}
	return l, err
}

func (l *Lab) start(ctx context.Context, brokers []string) error {
	l.onClose(triggers.ShareProcess())
	settings, err := env.ParseAsWithOptions[config.Settings](env.Options{
		Environment: map[string]string{"CURRENCY": "USD", "ADMIN_TOKEN": rand.Text(), "RATES_URL": config.Off},
	})
	data, folderErr := os.MkdirTemp("", "lowtide-bench-")
	if err = errors.Join(err, folderErr); err != nil {
		return err
	}
	l.onClose(func() { _ = os.RemoveAll(data) })
	l.Data, settings.KafkaBrokers = data, brokers
	running, err := services.Start(ctx, data, settings)
	if err != nil {
		return err
	}
	l.onClose(running.Stop)
	if l.Stores, err = stores.Open(ctx, running.Settings); err != nil {
		return err
	}
	l.onClose(l.Stores.Close)
	if l.SQL, err = pgxpool.New(ctx, running.Settings.PostgresURL); err != nil {
		return err
	}
	l.onClose(l.SQL.Close)
	return running.Prepare(ctx, l.Stores)
}

// Connect returns clients with connections of their own, as each function has.
func (l *Lab) Connect(ctx context.Context) (*stores.Stores, error) {
	clients, err := stores.Open(ctx, l.Settings)
	if err == nil {
		l.onClose(clients.Close)
	}
	return clients, err
}

func (l *Lab) onClose(closer func()) { l.closers = append(l.closers, closer) }

// Close stops the services and removes their data.
func (l *Lab) Close() {
	for _, closer := range slices.Backward(l.closers) {
		closer()
	}
}
