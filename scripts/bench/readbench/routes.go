package readbench

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime/debug"
	"strings"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"lowtide/scripts/bench/figure"
	"lowtide/scripts/bench/lab"
	"lowtide/shared/search"
)

const requests = 500

func (b *bench) anyProduct() *product { return &b.products[b.IntN(len(b.products))] }

func (b *bench) oneOf(choices ...string) string { return choices[b.IntN(len(choices))] }

// byName asks for what a product's title has, so common words come up as often as they are common.
func (b *bench) byName() string {
	p := b.anyProduct()
	word := strings.Fields(p.Title)[2]
	mistyped := p.Category[:2] + p.Category[3:4] + p.Category[2:3] + p.Category[4:]
	return b.url + "/products?name=" + b.oneOf(word, p.Category, p.Category+"+"+p.Brand, word+"+"+p.Category, p.Brand+"+"+mistyped, p.MPN, strings.ReplaceAll(p.MPN, "-", ""))
}

// filtered combines one to three filters, in any of the orders.
func (b *bench) filtered() string {
	p := b.anyProduct()
	l := p.listings[0]
	filters := []string{
		"retailer=" + l.Retailer, "brand=" + p.Brand, "category=" + p.Category, "availability=" + string(l.Availability),
		"min_price=" + l.Currency.Format(l.Price.Minor*8/10) + "&max_price=" + l.Currency.Format(l.Price.Minor*12/10),
	}
	b.Shuffle(len(filters), func(i, j int) { filters[i], filters[j] = filters[j], filters[i] })
	return b.url + "/products?" + strings.Join(filters[:1+b.IntN(3)], "&") + "&sort=" + b.oneOf("relevance", "price", "drop")
}

func (b *bench) yearOfHistory() string {
	p := b.products[b.IntN(len(b.products))/charted*charted]
	return fmt.Sprintf("%s/products/%d/history?interval=%s&from=%s", b.url, p.id, b.oneOf("change", "day"), time.Now().AddDate(-1, 0, 0).Format(time.DateOnly))
}

// productPage is that of a product with a price a day, whose chart shows the usual range or the whole year.
func (b *bench) productPage() string {
	return fmt.Sprintf("%s/p/%d?range=%s", b.url, b.products[b.IntN(len(b.products))/charted*charted].id, b.oneOf("3m", "1y"))
}

func (b *bench) routes(ctx context.Context) (figures []figure.Figure, err error) {
	// A page without its chart is still a 200, and would be timed too kindly.
	if page, err := get(ctx, b.productPage()); err != nil || !bytes.Contains(page, []byte("data-steps")) {
		return nil, errors.Join(errors.New("the product page has no chart"), err)
	}
	latencies, err := timeInTurns(ctx, requests, b.byName, b.filtered, b.yearOfHistory, b.productPage, func() string { return b.url + "/healthz" })
	if err != nil {
		return nil, err
	}
	for i, name := range []string{"search by name", "filtered list", "a year's history", "product page"} {
		p99 := latencies[i].P99()
		figures = append(figures,
			figure.Figure{Name: name + ", p99", Value: p99, Unit: "ms", Baseline: "/healthz", BaselineValue: latencies[4].P99(), Target: "under 50 ms", Met: p99 < 50},
			figure.Figure{Name: name + ", median", Value: median(latencies[i]), Unit: "ms"})
	}
	return figures, nil
}

// lastPages pages through the largest category, and times the last full page beside the first.
func (b *bench) lastPages(ctx context.Context) (figures []figure.Figure, err error) {
	for _, order := range []string{"relevance", "price", "drop"} {
		list := b.url + "/products?sort=" + order + "&category=" + name(200_000)
		near, err := lastCursor(ctx, list+"&limit=1000", "", 1000)
		if err != nil {
			return nil, err
		}
		last, err := lastCursor(ctx, list, near, 20)
		if err != nil {
			return nil, err
		}
		latencies, err := timeInTurns(ctx, 50, func() string { return list }, func() string { return list + "&cursor=" + last })
		if err != nil {
			return nil, err
		}
		first, deep := median(latencies[0]), median(latencies[1])
		figures = append(figures, figure.Figure{
			Name: "last page by " + order + ", median", Value: deep, Unit: "ms", Baseline: "first page", BaselineValue: first, Target: "within twice", Met: deep <= 2*first,
		})
	}
	return figures, nil
}

// lastCursor returns the cursor of a list's last page that is full.
func lastCursor(ctx context.Context, list, cursor string, size int) (full string, err error) {
	for full = cursor; ; {
		var page search.Page
		body, err := get(ctx, list+"&cursor="+cursor)
		if err == nil {
			err = json.Unmarshal(body, &page)
		}
		if len(page.Data) == size {
			full = cursor
		}
		if err != nil || page.NextCursor == nil {
			return full, err
		}
		cursor = *page.NextCursor
	}
}

// keepOneProduct leaves the heap as an API's would be. Marking the invented catalogue takes the
// collector so long that whichever contestant it falls on has a far worse p99.
func (b *bench) keepOneProduct() {
	b.products = []product{*b.anyProduct()}
	debug.FreeOSMemory()
}

func (b *bench) cachedCompare(ctx context.Context) ([]figure.Figure, error) {
	b.keepOneProduct()
	address := fmt.Sprintf("%s/compare?product_id=%d", b.url, b.anyProduct().id)
	answer, err := get(ctx, address)
	if err != nil {
		return nil, err
	}
	options, err := goredis.ParseURL(b.Settings.RedisURL)
	if err != nil {
		return nil, err
	}
	cache := goredis.NewClient(options)
	defer cache.Close()
	if err := cache.Set(ctx, "bare", answer, 0).Err(); err != nil {
		return nil, err
	}
	bare := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		value, _ := cache.Get(r.Context(), "bare").Bytes()
		_, _ = w.Write(value)
	}))
	defer bare.Close()
	// The two take turns, so that a busy spell on the machine falls on both.
	const clients, turns = 16, 5
	var ours, theirs lab.Latencies
	for range turns {
		one, ourErr := lab.Hammer(clients, time.Second, address)
		other, theirErr := lab.Hammer(clients, time.Second, bare.URL)
		ours, theirs, err = append(ours, one...), append(theirs, other...), errors.Join(err, ourErr, theirErr)
	}
	return []figure.Figure{
		figure.Times("cached /compare", float64(len(ours))/turns, "requests/s", "one Redis value", float64(len(theirs))/turns, 0.5),
		{Name: "cached /compare, p99", Value: ours.P99(), Unit: "ms", Baseline: "one Redis value", BaselineValue: theirs.P99(), Target: "within twice", Met: ours.P99() <= 2*theirs.P99()},
	}, err
}
