// Package feedbench measures how fast, and in how much memory, large feeds are read.
package feedbench

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"lowtide/scripts/bench/figure"
	"lowtide/shared/feed"
	"lowtide/shared/retailer"
)

const (
	memoryTargetMB = 256
	// linearTarget is how much slower a row may be read in a file ten times as long.
	linearTarget = 1.5
)

// Run reads a CSV feed of 10,000,000 rows and an XML feed of 2 GB, each times scale. Speeds are per
// second of processor time, garbage collection included, which other work on the machine disturbs least.
func Run(ctx context.Context, scale float64) ([]figure.Figure, error) {
	folder, err := os.MkdirTemp("", "lowtide-feedbench-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	var figures []figure.Figure
	for _, input := range []input{csvInput, xmlInput} {
		measured, err := input.measure(ctx, filepath.Join(folder, "feed"), max(100, int(scale*float64(input.rows))))
		if err != nil {
			return nil, fmt.Errorf("measure the %s feed: %w", input.name, err)
		}
		figures = append(figures, measured...)
	}
	return figures, nil
}

func (in input) measure(ctx context.Context, path string, rows int) ([]figure.Figure, error) {
	tenth, err := in.pass(ctx, path, rows/10)
	if err != nil {
		return nil, err
	}
	whole, err := in.pass(ctx, path, rows)
	if err != nil {
		return nil, err
	}
	name := fmt.Sprintf("%s feed of %d rows, %.0f MB: ", in.name, rows, whole.megabytes)
	speed, bareSpeed := whole.megabytes/whole.read.Seconds(), whole.megabytes/whole.bare.Seconds()
	perRow, tenthPerRow := float64(whole.read)/float64(rows), float64(tenth.read)/float64(rows/10)
	return []figure.Figure{
		{
			Name: name + "speed", Value: speed, Unit: "MB/s", Baseline: in.bareName, BaselineValue: bareSpeed,
			Target: fmt.Sprintf("at least %.0f%% of the baseline", 100*in.share), Met: speed >= in.share*bareSpeed,
		},
		{
			Name: name + "peak memory", Value: whole.peakMB, Unit: "MB",
			Target: fmt.Sprintf("under %d MB", memoryTargetMB), Met: whole.peakMB < memoryTargetMB,
		},
		{
			Name: name + "time a row", Value: perRow, Unit: "ns", Baseline: "a tenth of the rows", BaselineValue: tenthPerRow,
			Target: fmt.Sprintf("at most %.1f times the baseline", linearTarget), Met: perRow <= linearTarget*tenthPerRow,
		},
	}, nil
}

// result is what one file cost to read, bare and as a feed.
type result struct {
	megabytes, peakMB float64
	bare, read        time.Duration
}

func (in input) pass(ctx context.Context, path string, rows int) (result, error) {
	file, err := os.Create(path)
	if err != nil {
		return result{}, err
	}
	defer file.Close()
	size, err := in.write(ctx, file, rows, 0)
	if err != nil {
		return result{}, err
	}
	measured := result{megabytes: float64(size) / 1e6}
	if measured.bare, _, err = figure.Cost(func() error { return in.bare(contextReader{ctx, file}, size) }); err != nil {
		return result{}, err
	}
	measured.read, measured.peakMB, err = figure.Cost(func() error { return readFeed(contextReader{ctx, file}, size, rows) })
	return measured, err
}

func readFeed(file contextReader, size int64, rows int) error {
	shop, err := retailer.New("bench", "US", nil, "")
	if err != nil {
		return err
	}
	accepted := 0
	for row, err := range feed.Read(file, size, feed.Options{Retailer: shop, Now: time.Now()}) {
		if err != nil {
			return err
		}
		if row.Rejected == nil && len(row.Warnings) == 0 {
			accepted++
		}
	}
	if accepted != rows {
		return fmt.Errorf("%d of %d rows were accepted without a warning", accepted, rows)
	}
	return nil
}

// contextReader ends a pass when its context ends.
type contextReader struct {
	ctx  context.Context
	file *os.File
}

func (r contextReader) ReadAt(p []byte, offset int64) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.file.ReadAt(p, offset)
}
