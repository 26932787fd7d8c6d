// Command chaos runs a seeded workload while it breaks things, and holds the end state against a model.
package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/signal"
	"time"

	"github.com/alecthomas/kong"
	"golang.org/x/sync/errgroup"
)

type options struct {
	Faults   int    `default:"200" help:"How many faults to cause."`
	Seed     uint64 `default:"1" help:"Chooses the workload and the faults."`
	Sabotage bool   `help:"Disable the relay, and succeed only if the check notices."`
}

func main() {
	var o options
	kong.Parse(&o).FatalIfErrorf(o.run())
}

func (o *options) run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	data, err := os.MkdirTemp("", "lowtide-chaos-")
	if err != nil {
		return err
	}
	if err := errors.Join(os.Chmod(data, 0o711), o.runIn(ctx, data)); err != nil {
		return fmt.Errorf("%w\nlogs and data are in %s", err, data)
	}
	return os.RemoveAll(data)
}

func (o *options) runIn(ctx context.Context, data string) error {
	w := &world{data: data}
	defer w.stop()
	if err := w.start(ctx); err != nil {
		return err
	}
	market, err := openMarket(ctx, w, o.Seed)
	if err != nil {
		return err
	}
	defer market.producer.Close()
	if o.Sabotage {
		return sabotage(ctx, market)
	}
	if err := market.endure(ctx, shuffled(faults, o.Faults, rand.New(rand.NewPCG(o.Seed, 0)))); err != nil {
		return err
	}
	if err := market.verify(ctx, 5*time.Minute); err != nil {
		return err
	}
	fmt.Printf("After %d faults, all is as the model says: %s.\n", o.Faults, market.summary())
	return nil
}

// endure keeps the workload going until the last fault is over.
func (m *market) endure(ctx context.Context, plan []fault) error {
	running, ctx := errgroup.WithContext(ctx)
	busy, finish := context.WithCancel(ctx)
	defer finish()
	running.Go(func() error { return m.sendEvents(ctx, busy) })
	running.Go(func() error { return m.sendFeeds(ctx, busy) })
	running.Go(func() error { return m.watchCache(busy) })
	running.Go(func() error {
		defer finish()
		for i, f := range plan {
			fmt.Printf("%3d %s\n", i+1, f.name)
			if err := errors.Join(f.cause(ctx, m.world), m.awaitRecovery(ctx)); err != nil {
				return fmt.Errorf("%s: %w", f.name, err)
			}
		}
		return nil
	})
	return running.Wait()
}

// sabotage shows that the check can fail. Without the relay, a commit whose answer is lost never reaches history.
func sabotage(ctx context.Context, m *market) error {
	if _, err := m.sql.Exec(ctx, `ALTER TABLE change_log ALTER relay_at SET DEFAULT 'infinity'`); err != nil {
		return err
	}
	if err := m.endure(ctx, []fault{cutAfterCommit, cutAfterCommit, cutAfterCommit, cutAfterCommit}); err != nil {
		return err
	}
	err := m.verify(ctx, 10*time.Second)
	if !errors.Is(err, errHistory) {
		return errors.Join(errors.New("the check did not notice that history is incomplete"), err)
	}
	fmt.Printf("The check failed, as it should:\n%v\n", err)
	return nil
}
