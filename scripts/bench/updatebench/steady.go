package updatebench

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"lowtide/scripts/bench/figure"
	"lowtide/scripts/bench/lab"
	"lowtide/shared/client"
	"lowtide/shared/money"
	"lowtide/shared/pace"
)

const (
	// dailyRate is 500 million updates a day, in a second.
	dailyRate      = 5787
	ticksPerSecond = 10
)

func (l *live) freshness(ctx context.Context) ([]figure.Figure, error) {
	delays, err := l.steady(ctx, 30*time.Second)
	if err != nil {
		return nil, err
	}
	return []figure.Figure{figure.Under("A new price, from its source to /compare at 5,787 updates/s, p99", delays.P99(), "ms", 2000)}, nil
}

// steady changes prices at the daily rate, and follows one of each tick's to /compare.
func (l *live) steady(ctx context.Context, length time.Duration) (lab.Latencies, error) {
	delays := make(lab.Latencies, int(length.Seconds()*ticksPerSecond))
	order := l.random.Perm(len(l.items))
	sending, ctx := errgroup.WithContext(ctx)
	ticks := time.Tick(time.Second / ticksPerSecond)
	for tick := range delays {
		updates := make([]item, (dailyRate+ticksPerSecond-1)/ticksPerSecond)
		for i := range updates {
			updates[i] = l.reprice(&l.items[order[(tick*len(updates)+i)%len(order)]])
		}
		<-ticks
		sending.Go(func() (err error) {
			delays[tick], err = l.follow(ctx, updates)
			return err
		})
	}
	return delays, sending.Wait()
}

// follow publishes updates, and times the last of them to /compare, which has its old price cached.
func (l *live) follow(ctx context.Context, updates []item) (time.Duration, error) {
	followed := updates[len(updates)-1]
	_, err := l.shows(ctx, followed)
	started := time.Now()
	if err = errors.Join(err, l.publish(ctx, updates, started)); err != nil {
		return 0, err
	}
	ctx, stop := context.WithTimeout(ctx, 2*time.Minute)
	defer stop()
	for shown := false; !shown && err == nil; {
		if shown, err = l.shows(ctx, followed); err == nil && !shown {
			err = pace.Sleep(ctx, 20*time.Millisecond)
		}
	}
	return time.Since(started), err
}

func (l *live) shows(ctx context.Context, it item) (bool, error) {
	type offer struct{ SKU, Price string }
	answer, err := client.Call[struct{ Offers []offer }](ctx, l.api, fmt.Sprint("GET /compare?product_id=", it.productID()), nil)
	return slices.Contains(answer.Offers, offer{it.sku(), money.Currency("USD").Format(it.price)}), err
}

// Soak keeps up the daily rate for 30 minutes, and compares the last five with the second five.
func Soak(ctx context.Context, scale float64) ([]figure.Figure, error) {
	const spells = 6
	l, err := startLive(ctx, scale)
	if err != nil {
		return nil, err
	}
	defer l.Close()
	if err := l.settle(ctx); err != nil {
		return nil, err
	}
	readings := make([][]figure.Figure, spells)
	for i := range readings {
		if readings[i], err = l.spell(ctx, time.Duration(scale*float64(5*time.Minute))); err != nil {
			return nil, err
		}
	}
	early, late := readings[1], readings[spells-1]
	for i := range late {
		late[i].Baseline, late[i].BaselineValue = "20 minutes earlier", early[i].Value
		late[i].Target, late[i].Met = "under 1.25 times", late[i].Value < 1.25*early[i].Value
	}
	// Over many rounds a few prices climb by half, and are rightly held.
	const sent = `(SELECT sku, coalesce((hold->'Price'->>'Minor')::bigint, price) AS price FROM listings) sent`
	return late, errors.Join(l.AwaitGroups(ctx, lab.Pipeline), l.check(ctx, sent))
}

func (l *live) spell(ctx context.Context, length time.Duration) ([]figure.Figure, error) {
	delays, err := l.steady(ctx, length)
	if err != nil {
		return nil, err
	}
	var tables float64
	err = l.SQL.QueryRow(ctx, `SELECT pg_database_size(current_database()) - pg_total_relation_size('change_log')`).Scan(&tables)
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return []figure.Figure{
		{Name: "Under steady load: source to /compare, p99", Value: delays.P99(), Unit: "ms"},
		{Name: "Under steady load: PostgreSQL, less the change log", Value: tables / 1e6, Unit: "MB"},
		{Name: "Under steady load: live heap of all functions", Value: float64(memory.HeapAlloc) / 1e6, Unit: "MB"},
	}, err
}
