// Package services runs, on this machine, each service that the settings have no address for.
package services

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	mathrand "math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"lowtide/shared/config"
	"lowtide/shared/stores"
)

// Services are the running servers and the folder that holds their data.
type Services struct {
	// Settings has an address for every service.
	Settings config.Settings
	// Folder is set when S3 is the embedded one.
	Folder *Folder
	Data   string

	mutex sync.Mutex
	stops []func()
}

// Start returns once every service answers. Those that it starts listen on loopback only.
func Start(ctx context.Context, data string, settings config.Settings) (*Services, error) {
	s := &Services{Settings: settings}
	if err := s.claim(data); err != nil {
		return nil, err
	}
	starting, ctx := errgroup.WithContext(ctx)
	for _, service := range []struct {
		given bool
		start func(context.Context) error
	}{
		{settings.PostgresURL != "", s.startPostgres},
		{settings.ClickHouseURL != "", s.startClickHouse},
		{settings.RedisURL != "", s.startRedis},
		{len(settings.KafkaBrokers) > 0, s.startKafka},
		{settings.S3Endpoint != "", s.startS3},
	} {
		if !service.given {
			starting.Go(func() error { return service.start(ctx) })
		}
	}
	if err := starting.Wait(); err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

// Prepare does what a deployment does: it makes the topics and the bucket, and runs the migrations.
func (s *Services) Prepare(ctx context.Context, clients *stores.Stores) error {
	steps, ctx := errgroup.WithContext(ctx)
	steps.Go(func() error { return s.CreateTopics(ctx) })
	steps.Go(func() error { return clients.Postgres.Migrate(ctx) })
	steps.Go(func() error { return clients.ClickHouse.Migrate(ctx) })
	steps.Go(func() error { return clients.Bucket.Create(ctx) })
	return steps.Wait()
}

// Stop shuts down what Start started.
func (s *Services) Stop() {
	var stopping sync.WaitGroup
	for _, stop := range s.stops[1:] {
		stopping.Go(stop)
	}
	stopping.Wait()
	s.stops[0]()
}

func (s *Services) onStop(stop func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.stops = append(s.stops, stop)
}

// claim makes the data folder this process's own. Others may pass through it, as PostgreSQL's user
// must, but can open nothing in it.
func (s *Services) claim(data string) (err error) {
	if s.Data, err = filepath.Abs(data); err != nil {
		return err
	}
	if err := os.MkdirAll(s.Data, 0o711); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(s.Data, "lock"))
	if locked, err := lock.TryLock(); err != nil || !locked {
		return errors.Join(err, fmt.Errorf("another `lowtide up` is using %s; stop it, or choose another --data", s.Data))
	}
	s.onStop(func() { _ = lock.Unlock() })
	for _, name := range []string{"logs", "run", "kafka", "s3", "clickhouse"} {
		if err := os.MkdirAll(filepath.Join(s.Data, name), 0o700); err != nil {
			return err
		}
	}
	return nil
}

// Secret returns the random text kept in a file under the data folder, making it the first time.
func (s *Services) Secret(name string) (string, error) {
	path := filepath.Join(s.Data, name)
	kept, err := os.ReadFile(path)
	if len(kept) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return strings.TrimSpace(string(kept)), err
	}
	secret := rand.Text()
	return secret, os.WriteFile(path, []byte(secret+"\n"), 0o600)
}

// endpoint is where a service listens, and the password that it asks for.
type endpoint struct {
	port     int
	password string
	// listener keeps the port from being taken, until the service uses it or a child process needs it.
	listener net.Listener
}

func (e endpoint) address() string { return net.JoinHostPort("127.0.0.1", strconv.Itoa(e.port)) }

// endpoint keeps a service's last port while that is free, so that its address outlasts a restart.
func (s *Services) endpoint(service string) (e endpoint, err error) {
	if e.password, err = s.Secret(filepath.Join("run", service+".password")); err != nil {
		return e, err
	}
	record := filepath.Join(s.Data, "run", service+".port")
	last, _ := os.ReadFile(record)
	e.port, _ = strconv.Atoi(string(last))
	for range 100 {
		if e.port != 0 {
			if e.listener, err = net.Listen("tcp", e.address()); err == nil {
				return e, os.WriteFile(record, []byte(strconv.Itoa(e.port)), 0o600)
			}
		}
		// Below the range that the system gives to outgoing connections.
		e.port = 20000 + mathrand.IntN(12000)
	}
	return e, fmt.Errorf("find a free port for %s: %w", service, err)
}
