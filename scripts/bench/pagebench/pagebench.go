// Package pagebench measures reading shop pages against only parsing their HTML.
package pagebench

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/PuerkitoBio/goquery"

	"lowtide/scripts/bench/figure"
	"lowtide/shared/page"
)

// realPages is the variable that may name a folder of saved product pages, as *.html.gz in UTF-8.
const realPages = "LOWTIDE_BENCH_PAGES"

const (
	fullSize = 300
	rounds   = 5
	address  = "https://shop.example/products/item"
)

type sample struct {
	html []byte
	// read extracts, and fails if the result is not what the page was made with.
	read func(*page.Page) error
}

// Run measures generated product and category pages, and real ones if a folder is named.
func Run(ctx context.Context, scale float64) ([]figure.Figure, error) {
	maker := maker{rand.New(rand.NewPCG(1, 2))}
	var products, categories []sample
	for range max(int(fullSize*scale), 6) {
		products, categories = append(products, maker.productPage()), append(categories, maker.categoryPage())
	}
	saved, err := savedPages(os.Getenv(realPages))
	if err != nil {
		return nil, err
	}
	var figures []figure.Figure
	for i, samples := range [][]sample{products, categories, saved} {
		if len(samples) > 0 {
			measured, err := measure(ctx, [...]string{"product page", "category page", "real product page"}[i], samples)
			if err != nil {
				return nil, err
			}
			figures = append(figures, measured)
		}
	}
	return figures, nil
}

// measure times the two in turn on each page, so that a busy machine slows both, and adds up each
// page's median. Extraction includes its own decoding and parsing.
func measure(ctx context.Context, name string, samples []sample) (figure.Figure, error) {
	var parsing, extracting time.Duration
	for _, s := range samples {
		var parses, extractions [rounds]time.Duration
		for round := range rounds {
			start := time.Now()
			if _, err := goquery.NewDocumentFromReader(bytes.NewReader(s.html)); err != nil {
				return figure.Figure{}, err
			}
			parses[round] = time.Since(start)
			if err := s.extract(); err != nil {
				return figure.Figure{}, fmt.Errorf("%s: %w", name, err)
			}
			extractions[round] = time.Since(start) - parses[round]
		}
		parsing, extracting = parsing+median(parses[:]), extracting+median(extractions[:])
	}
	each := func(total time.Duration) float64 { return total.Seconds() * 1000 / float64(len(samples)) }
	return figure.Figure{
		Name: "parse and extract a " + name, Value: each(extracting), Unit: "ms",
		Baseline: "ms parsing only", BaselineValue: each(parsing), Target: "at most 2x", Met: extracting <= 2*parsing,
	}, ctx.Err()
}

func (s sample) extract() error {
	parsed, err := page.Parse(s.html, "text/html; charset=utf-8", address)
	if err != nil {
		return err
	}
	return s.read(parsed)
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

func savedPages(folder string) (samples []sample, err error) {
	if folder == "" {
		return nil, nil
	}
	paths, _ := filepath.Glob(filepath.Join(folder, "*.html.gz"))
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s: %s has no *.html.gz", realPages, folder)
	}
	for _, path := range paths {
		html, err := unpack(path)
		if err != nil {
			return nil, err
		}
		samples = append(samples, sample{html, func(p *page.Page) error { p.Offers(page.Options{}); return nil }})
	}
	return samples, nil
}

func unpack(path string) ([]byte, error) {
	packed, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return io.ReadAll(unpacked)
}
