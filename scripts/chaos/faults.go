package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"lowtide/shared/pace"
)

type fault struct {
	name  string
	cause func(context.Context, *world) error
}

// A store is named as its process is.
const (
	postgres   = "postgres"
	redis      = "redis-server"
	kafka      = "java"
	clickhouse = "lowtide-click"
)

var cutAfterCommit = fault{"cut connections after they send a commit", cutCommits(true)}

var faults = []fault{
	{"kill the handlers", killHandlers},
	{"kill the handlers, and deliver their batches again", redeliver},
	{"freeze the handlers", freezeHandlers},
	{"kill the handlers while Kafka is frozen", killHandlersDuring(kafka)},
	{"kill the handlers while Redis is frozen", killHandlersDuring(redis)},
	{"kill the handlers while ClickHouse is frozen", killHandlersDuring(clickhouse)},
	cutAfterCommit,
	{"cut connections before their commit arrives", cutCommits(false)},
	{"freeze PostgreSQL", freeze(postgres)}, {"kill PostgreSQL", end(postgres, syscall.SIGKILL)}, {"restart PostgreSQL", end(postgres, syscall.SIGINT)},
	{"freeze Redis", freeze(redis)}, {"kill Redis", end(redis, syscall.SIGKILL)}, {"restart Redis", end(redis, syscall.SIGTERM)},
	{"freeze Kafka", freeze(kafka)}, {"kill Kafka", end(kafka, syscall.SIGKILL)}, {"restart Kafka", end(kafka, syscall.SIGTERM)},
	{"freeze ClickHouse", freeze(clickhouse)}, {"kill ClickHouse", end(clickhouse, syscall.SIGKILL)}, {"restart ClickHouse", end(clickhouse, syscall.SIGTERM)},
}

// shuffled has every kind of fault once before it has any twice.
func shuffled(kinds []fault, count int, random *rand.Rand) (plan []fault) {
	for len(plan) < count {
		for _, i := range random.Perm(len(kinds)) {
			plan = append(plan, kinds[i])
		}
	}
	return plan[:count]
}

// linger is mostly a moment, and now and then longer than the clients' time limits.
func linger(ctx context.Context) error {
	if rand.IntN(20) == 0 {
		return pace.Sleep(ctx, 12*time.Second)
	}
	return pace.Sleep(ctx, rand.N(3*time.Second))
}

func killHandlers(ctx context.Context, w *world) error {
	err := pace.Sleep(ctx, rand.N(time.Second))
	w.handlers.Stop(os.Kill)
	return errors.Join(err, w.startHandlers(ctx))
}

func freezeHandlers(ctx context.Context, w *world) error {
	return errors.Join(w.handlers.Signal(syscall.SIGSTOP), linger(ctx), w.handlers.Signal(syscall.SIGCONT))
}

func killHandlersDuring(store string) func(context.Context, *world) error {
	return func(ctx context.Context, w *world) error {
		err := errors.Join(signalStore(store, syscall.SIGSTOP), linger(ctx))
		w.handlers.Stop(os.Kill)
		return errors.Join(err, signalStore(store, syscall.SIGCONT), w.startHandlers(ctx))
	}
}

// redeliver sets every consumer back, so that it gets records again in batches that are cut differently.
func redeliver(ctx context.Context, w *world) error {
	w.handlers.Stop(os.Kill)
	admin, err := kadm.NewOptClient(kgo.SeedBrokers(w.kafka.Address))
	if err != nil {
		return err
	}
	defer admin.Close()
	for _, group := range []string{"price-pipeline", "history-writer", "anomaly-detector", "alert-checker"} {
		committed, err := admin.FetchOffsets(ctx, group)
		var earlier kadm.Offsets
		committed.Each(func(o kadm.OffsetResponse) {
			earlier.AddOffset(o.Topic, o.Partition, max(0, o.At-rand.Int64N(500)), -1)
		})
		if err = errors.Join(err, admin.CommitAllOffsets(ctx, group, earlier)); err != nil {
			return err
		}
	}
	return w.startHandlers(ctx)
}

func cutCommits(delivered bool) func(context.Context, *world) error {
	return func(_ context.Context, w *world) error {
		for range 10 {
			select {
			case w.cutter.cuts <- delivered:
			case <-time.After(time.Minute):
				return errors.New("nothing has committed for a minute")
			}
		}
		return nil
	}
}

func freeze(store string) func(context.Context, *world) error {
	return func(ctx context.Context, w *world) error {
		return errors.Join(signalStore(store, syscall.SIGSTOP), linger(ctx), w.comparesWithout(ctx, store), signalStore(store, syscall.SIGCONT))
	}
}

// end stops a store. Kafka is started again here, and the others by what runs them.
func end(store string, signal syscall.Signal) func(context.Context, *world) error {
	return func(ctx context.Context, w *world) error {
		if store == kafka {
			w.kafka.Stop(signal)
			return errors.Join(w.comparesWithout(ctx, store), w.kafka.Start(ctx))
		}
		old := children(os.Getpid(), store)
		return errors.Join(signalStore(store, signal), w.comparesWithout(ctx, store), eventually(ctx, 2*time.Minute, func(context.Context) error {
			if now := children(os.Getpid(), store); len(now) == 0 || slices.Equal(now, old) {
				return fmt.Errorf("%s has not started again", store)
			}
			return nil
		}))
	}
}

// comparesWithout fails unless /compare answers, as it must without any store but PostgreSQL.
func (w *world) comparesWithout(ctx context.Context, store string) error {
	if store == postgres {
		return nil
	}
	// A connection that an earlier fault broke can still fail one request.
	return eventually(ctx, 5*time.Second, func(ctx context.Context) error {
		return w.get(ctx, fmt.Sprint("/compare?product_id=", 1+rand.IntN(products)))
	})
}

// signalStore reaches a server that this program started and, to kill or freeze it, its workers too.
func signalStore(store string, signal syscall.Signal) error {
	servers := children(os.Getpid(), store)
	if len(servers) != 1 {
		return fmt.Errorf("%d processes are named %s", len(servers), store)
	}
	workers := children(servers[0], store)
	err := syscall.Kill(servers[0], signal)
	if signal != syscall.SIGINT && signal != syscall.SIGTERM {
		for _, worker := range append(workers, children(servers[0], store)...) {
			_ = syscall.Kill(worker, signal) // It may have ended meanwhile.
		}
	}
	return err
}

func children(parent int, name string) (pids []int) {
	listed, _ := exec.Command("pgrep", "-P", strconv.Itoa(parent), name).Output() // It fails when there are none.
	for field := range strings.FieldsSeq(string(listed)) {
		pid, _ := strconv.Atoi(field)
		pids = append(pids, pid)
	}
	return pids
}
