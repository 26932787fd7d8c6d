// Package demo stocks a new Lowtide with three small invented shops.
package demo

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"strings"
	"time"

	"lowtide/shared/compare"
	"lowtide/shared/offer"
	"lowtide/shared/problem"
	"lowtide/shared/retailer"
	"lowtide/shared/stores"
	"lowtide/shared/upload"
)

//go:embed *.csv
var feeds embed.FS

const examplePage = "https://harbour.example/p/h1003"

// Load uploads the shops' feeds as any retailer would, and returns a request to try.
func Load(ctx context.Context, clients *stores.Stores) (example string, err error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Minute)
	defer cancel()
	files, err := feeds.ReadDir(".")
	if err != nil {
		return "", err
	}
	for _, file := range files {
		if err := stock(ctx, clients, file.Name()); err != nil {
			return "", err
		}
	}
	product, err := clients.Postgres.FindProduct(ctx, compare.Ref{Page: offer.PageOf(examplePage)})
	return fmt.Sprintf("/compare?product_id=%d", product), err
}

func stock(ctx context.Context, clients *stores.Stores, filename string) error {
	shop, err := retailer.New(strings.TrimSuffix(filename, ".csv"), "US", nil, "")
	if err != nil {
		return err
	}
	if err := clients.Postgres.AddRetailer(ctx, shop); err != nil && !problem.Conflict.Is(err) {
		return err
	}
	content, err := feeds.ReadFile(filename)
	if err != nil {
		return err
	}
	key := upload.NewKey(shop.ID, filename, time.Now())
	if err := clients.Bucket.Put(ctx, key, "text/csv", content); err != nil {
		return err
	}
	for {
		_, _, err := clients.Bucket.Head(ctx, upload.ReportKey(key))
		if !errors.Is(err, upload.ErrGone) {
			return err
		}
		time.Sleep(25 * time.Millisecond)
	}
}
