// Package matchbench measures how fast pairs are judged and new listings are placed.
package matchbench

import (
	"context"
	"fmt"
	"runtime"
	"strconv"
	"time"

	"lowtide/infra/local/scratch"
	"lowtide/scripts/bench/figure"
	"lowtide/shared/match"
	"lowtide/shared/match/dataset"
)

// Run measures against 100,000 and then 1,000,000 products, times the scale.
func Run(ctx context.Context, scale float64) ([]figure.Figure, error) {
	scaled := func(n int) int { return max(int(float64(n)*scale), 100) }
	pairs := pairRate(scaled(100_000))
	figures := []figure.Figure{{Name: "judge pairs from their text, one core", Value: pairs, Unit: "pairs/s", Target: "20,000", Met: pairs >= 20_000}}

	database, err := scratch.Start(ctx)
	if err != nil {
		return nil, err
	}
	defer database.Stop()
	shelves := seeder{database: database, filed: map[int64]uint8{}}
	small, large, arrivals := scaled(100_000), scaled(1_000_000), scaled(20_000)
	var rates [2]float64
	for i, size := range []int{small, large} {
		from := shelves.products
		if err := shelves.growTo(ctx, size); err != nil {
			return nil, err
		}
		if rates[i], err = placingRate(ctx, database, from, size, arrivals); err != nil {
			return nil, err
		}
	}
	name := fmt.Sprintf("place new listings among %d products", large)
	return append(figures, figure.Figure{
		Name: name, Value: rates[1], Unit: "listings/s", Baseline: "among " + strconv.Itoa(small), BaselineValue: rates[0],
		Target: "2,000, and half the baseline", Met: rates[1] >= 2000 && rates[1] >= rates[0]/2,
	}), nil
}

// pairRate includes reading both listings, which the pipeline does once for several pairs.
func pairRate(count int) float64 {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	pairs := make([][2]match.Listing, count)
	for i := range pairs {
		pairs[i] = [2]match.Listing{offerOf(i, 0).Listing, offerOf(i+i%2, 1).Listing}
	}
	match.Prepare(pairs[0][0])
	started := time.Now()
	for _, pair := range pairs {
		match.Judge(match.Prepare(pair[0]), match.Prepare(pair[1]))
	}
	return float64(count) / time.Since(started).Seconds()
}

// placingRate times the whole pipeline, commits included. Of a second shop's listings, three in
// four are of products between from and to, spread evenly, and the rest are new.
func placingRate(ctx context.Context, database *scratch.Database, from, to, count int) (float64, error) {
	const unknownProducts = 100_000_000
	offers, twins := make([]dataset.Offer, count), make([]int, count)
	for i := range offers {
		if twins[i] = from + i*(to-from)/count; i%4 == 3 {
			twins[i] += unknownProducts
		}
		offers[i] = offerOf(twins[i], 1)
	}
	started := time.Now()
	products, err := database.Group(ctx, offers)
	elapsed := time.Since(started)
	if err != nil {
		return 0, err
	}
	var known []dataset.Offer
	var placed []int64
	for i, twin := range twins {
		if twin < to {
			known, placed = append(known, offerOf(twin, 0)), append(placed, products[i])
		}
	}
	wanted, err := database.Products(ctx, known)
	right := 0
	for i := range wanted {
		if wanted[i] == placed[i] {
			right++
		}
	}
	if err == nil && right < len(known)*9/10 {
		err = fmt.Errorf("only %d of %d listings found their product, so the rate means nothing", right, len(known))
	}
	return float64(count) / elapsed.Seconds(), err
}
