package rig

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"lowtide/infra/local/apachekafka"
)

// realServices stand in for the embedded Kafka and the single Redis when LOWTIDE_TEST_SERVICES is
// "real". Each Lowtide has its own, and they outlast its restarts.
type realServices struct {
	folder   string
	kafka    *apachekafka.Broker
	redis    *RedisCluster
	settings []string
}

// start leaves out a service that the test's own settings name.
func (r *realServices) start(given []string) (err error) {
	switch choice := os.Getenv("LOWTIDE_TEST_SERVICES"); {
	case choice == "" || r.folder != "":
		return nil
	case choice != "real":
		return fmt.Errorf(`LOWTIDE_TEST_SERVICES is %q; it must be "real" or unset`, choice)
	}
	if r.folder, err = os.MkdirTemp("", "lowtide-real-"); err != nil {
		return err
	}
	lacks := func(setting string) bool {
		return !slices.ContainsFunc(given, func(pair string) bool { return strings.HasPrefix(pair, setting+"=") })
	}
	var starting errgroup.Group
	if lacks("LOWTIDE_KAFKA_BROKERS") {
		starting.Go(func() (err error) { r.kafka, err = StartKafka(filepath.Join(r.folder, "kafka")); return err })
	}
	if lacks("LOWTIDE_REDIS_URL") {
		starting.Go(func() (err error) {
			r.redis, err = StartRedisCluster(filepath.Join(r.folder, "redis"), nil)
			return err
		})
	}
	if err := starting.Wait(); err != nil {
		return err
	}
	if r.kafka != nil {
		r.settings = append(r.settings, "LOWTIDE_KAFKA_BROKERS="+r.kafka.Address)
	}
	if r.redis != nil {
		r.settings = append(r.settings, "LOWTIDE_REDIS_URL=redis://"+r.redis.Addresses[0], "LOWTIDE_REDIS_CLUSTER=true")
	}
	return nil
}

func (r *realServices) stop() {
	if r.kafka != nil {
		r.kafka.Stop(os.Kill)
	}
	if r.redis != nil {
		r.redis.Stop()
	}
	_ = os.RemoveAll(r.folder)
	*r = realServices{}
}

// StartKafka runs an empty Apache Kafka that is tuned to start quickly.
func StartKafka(folder string) (*apachekafka.Broker, error) {
	broker, err := apachekafka.New(context.Background(), folder)
	if err != nil {
		return nil, err
	}
	broker.JavaOptions = append(broker.JavaOptions, "-XX:TieredStopAtLevel=1")
	if err := broker.Start(context.Background()); err != nil {
		return nil, err
	}
	return broker, nil
}
