package feedbench

import (
	"context"
	"fmt"
	"io"
	"runtime/pprof"
	"time"

	"lowtide/scripts/bench/figure"
	"lowtide/scripts/bench/lab"
	"lowtide/shared/retailer"
	"lowtide/shared/upload"
)

// Daily applies a catalogue of 200,000 products, times scale, on days when no price and every price has changed.
func Daily(ctx context.Context, scale float64) ([]figure.Figure, error) {
	l, err := lab.Start(ctx)
	if err != nil {
		return nil, err
	}
	defer l.Close()
	shop, err := retailer.New("bench", "US", nil, "")
	if err == nil {
		err = l.Postgres.AddRetailer(ctx, shop)
	}
	if err != nil {
		return nil, err
	}
	stop, err := l.Play(ctx, lab.Pipeline)
	if err != nil {
		return nil, err
	}
	defer stop()
	d := days{Lab: l, shop: shop.ID, rows: max(100, int(200_000*scale))}
	rows := int64(d.rows)
	if _, err := d.apply(ctx, "first", 0, upload.Counts{New: rows}); err != nil {
		return nil, err
	}
	if _, err := l.SQL.Exec(ctx, `VACUUM ANALYZE`); err != nil {
		return nil, err
	}
	// The two kinds of day alternate, so that a busy spell on the machine falls on both.
	const rounds = 3
	var changed, unchanged time.Duration
	for rise := 1; rise <= rounds; rise++ {
		busy, err := d.apply(ctx, "changed", rise, upload.Counts{Changed: rows})
		if err != nil {
			return nil, err
		}
		quiet, err := d.apply(ctx, "unchanged", rise, upload.Counts{Unchanged: rows})
		if err != nil {
			return nil, err
		}
		changed, unchanged = changed+busy, unchanged+quiet
	}
	rate := func(took time.Duration) float64 { return float64(rounds*rows) / took.Seconds() }
	return []figure.Figure{{
		Name: fmt.Sprintf("Unchanged feed of %d rows, S3 to report", rows), Value: rate(unchanged), Unit: "rows/s",
		Baseline: "every price changed", BaselineValue: rate(changed), Target: "2 times", Met: changed >= 2*unchanged,
	}}, nil
}

type days struct {
	*lab.Lab
	shop string
	rows int
}

// apply times one upload from its event to its report, which must have the counts given.
func (d days) apply(ctx context.Context, kind string, rise int, wanted upload.Counts) (took time.Duration, err error) {
	object, err := d.store(ctx, rise)
	if err != nil {
		return 0, err
	}
	pprof.Do(ctx, pprof.Labels("day", kind), func(ctx context.Context) {
		started := time.Now()
		if err = d.Uploads().Ingest(ctx, object); err == nil {
			err = d.AwaitGroups(ctx, lab.Pipeline)
		}
		took = time.Since(started)
	})
	if err != nil {
		return 0, err
	}
	reports, err := d.Postgres.Reports(ctx, d.shop, "", 1)
	if err == nil && (reports[0].State != upload.Done || reports[0].Counts != wanted) {
		err = fmt.Errorf("the %s feed is %s with %+v", kind, reports[0].State, reports[0].Counts)
	}
	return took, err
}

func (d days) store(ctx context.Context, rise int) (object upload.Object, err error) {
	file, err := upload.ScratchFile()
	if err != nil {
		return object, err
	}
	defer file.Close()
	size, err := csvInput.write(ctx, file, d.rows, 5*rise)
	if err != nil {
		return object, err
	}
	object = upload.Object{Key: upload.NewKey(d.shop, "daily.csv", time.Now()), Sequencer: "1"}
	if err := d.Bucket.PutFile(ctx, object.Key, "text/csv", io.NewSectionReader(file, 0, size)); err != nil {
		return object, err
	}
	object.ETag, _, err = d.Bucket.Head(ctx, object.Key)
	object.At = time.Now().Truncate(time.Second)
	return object, err
}
