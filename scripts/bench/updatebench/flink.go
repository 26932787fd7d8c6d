package updatebench

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"lowtide/scripts/bench/figure"
	"lowtide/scripts/bench/lab"
)

// contest gives Lowtide and a Flink job the same records on Apache Kafka, in turns. Each has tables
// of its own, of the same shape, in the same PostgreSQL and ClickHouse.
type contest struct {
	*workload
	job     *flinkJob
	history *sql.DB
	// changes is how many rows each history should have.
	changes int
}

// Flink times updates from Kafka to both stores.
func Flink(ctx context.Context, scale float64) (figures []figure.Figure, err error) {
	brokers, stop, err := lab.StartApacheKafka(ctx)
	if err != nil {
		return nil, err
	}
	defer stop()
	c := &contest{}
	if c.workload, err = newWorkload(ctx, options{listings: int(fullSize * scale), brokers: brokers}); err != nil {
		return nil, err
	}
	defer c.Close()
	if err := c.copyTables(ctx); err != nil {
		return nil, err
	}
	defer c.history.Close()
	if c.job, err = c.startFlink(ctx); err != nil {
		return nil, err
	}
	defer c.job.kill()
	// The first round fills Flink's state and warms its compiler.
	for _, share := range []float64{1, 0.2, 1} {
		ours, theirs, err := c.play(ctx, share)
		if err != nil {
			return nil, err
		}
		name := fmt.Sprintf("Apache Kafka to PostgreSQL and ClickHouse, %.0f%% changed", 100*share)
		figures = append(figures, figure.Times(name, ours, perSecond, "Flink", theirs, 2))
	}
	return figures[1:], nil
}

func (c *contest) copyTables(ctx context.Context) (err error) {
	if _, err := c.SQL.Exec(ctx, `
		CREATE TABLE flink_listings (LIKE listings INCLUDING ALL) WITH (fillfactor = 40);
		INSERT INTO flink_listings SELECT * FROM listings`); err != nil {
		return err
	}
	if c.history, err = sql.Open("clickhouse", c.Settings.ClickHouseURL); err != nil {
		return err
	}
	_, err = c.history.ExecContext(ctx, `CREATE TABLE flink_history AS price_history`)
	return errors.Join(err, c.tidy(ctx, ""))
}

func (c *contest) play(ctx context.Context, changedShare float64) (ours, theirs float64, err error) {
	updates, changed := c.round(len(c.items), changedShare)
	c.changes += changed
	if err := errors.Join(c.publish(ctx, updates, c.polledAt), c.tidy(ctx, "flink_listings")); err != nil {
		return 0, 0, err
	}
	flinkTook, err := c.job.drain(len(updates))
	if err = errors.Join(err, c.checkStores(ctx, "flink_listings", "flink_history"), c.tidy(ctx, "listings, flink_listings")); err != nil {
		return 0, 0, err
	}
	took, err := c.drain(ctx, lab.Pipeline, lab.History)
	err = errors.Join(err, c.checkStores(ctx, "listings", "price_history"), c.tidy(ctx, "listings"))
	return rate(len(updates), took), rate(len(updates), flinkTook), err
}

func (c *contest) checkStores(ctx context.Context, prices, history string) error {
	var rows int
	err := c.history.QueryRowContext(ctx, `SELECT count() FROM `+history).Scan(&rows)
	if err == nil && rows != c.changes {
		err = fmt.Errorf("%s has %d rows for %d changes", history, rows, c.changes)
	}
	return errors.Join(err, c.check(ctx, prices))
}
