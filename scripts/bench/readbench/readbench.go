// Package readbench times the read API over HTTP, on a large invented catalogue.
package readbench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"time"

	"lowtide/scripts/bench/figure"
	"lowtide/scripts/bench/lab"
	"lowtide/shared/api"
)

type bench struct {
	*lab.Lab
	*inventor
	products []product
	url      string
}

// Run measures searches, lists, histories, cached comparisons and streams with 1,000,000 listings.
func Run(ctx context.Context, scale float64) ([]figure.Figure, error) {
	l, err := lab.Start(ctx)
	if err != nil {
		return nil, err
	}
	defer l.Close()
	b, now, listings := &bench{Lab: l, inventor: newInventor(1)}, time.Now(), int(1_000_000*scale)
	b.products = b.catalogue(listings, now)
	if err := errors.Join(b.seed(ctx), b.seedHistory(ctx, now)); err != nil {
		return nil, err
	}
	took, err := b.index(ctx)
	if err != nil {
		return nil, err
	}
	figures, err := b.measure(ctx)
	return append(figures, figure.Figure{Name: "indexing new listings for search", Value: float64(listings) / took.Seconds(), Unit: "listings/s"}), err
}

func (b *bench) measure(ctx context.Context) (figures []figure.Figure, err error) {
	// The limiter runs, with a limit that one client cannot reach.
	b.Settings.RateLimit = 10_000_000
	b.Settings.StreamLimit = 0
	server := httptest.NewServer(api.New(b.Stores))
	defer server.Close()
	b.url = server.URL
	for _, part := range []func(context.Context) ([]figure.Figure, error){b.routes, b.lastPages, b.cachedCompare, b.streams} {
		measured, err := part(ctx)
		if err != nil {
			return nil, err
		}
		figures = append(figures, measured...)
	}
	return figures, nil
}

// timeInTurns requests each kind of address in turn, so that all meet the same load on the machine.
func timeInTurns(ctx context.Context, rounds int, addresses ...func() string) ([]lab.Latencies, error) {
	latencies := make([]lab.Latencies, len(addresses))
	for range rounds {
		for i, address := range addresses {
			next, started := address(), time.Now()
			if _, err := get(ctx, next); err != nil {
				return nil, err
			}
			latencies[i] = append(latencies[i], time.Since(started))
		}
	}
	return latencies, nil
}

func open(ctx context.Context, address string) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		return nil, errors.Join(fmt.Errorf("%s answered %s", address, response.Status), response.Body.Close())
	}
	return response.Body, nil
}

func get(ctx context.Context, address string) ([]byte, error) {
	body, err := open(ctx, address)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	return io.ReadAll(body)
}

func median(latencies lab.Latencies) float64 {
	slices.Sort(latencies)
	return milliseconds(latencies[len(latencies)/2])
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
