package demo

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"lowtide/shared/apikey"
	"lowtide/shared/stores"
	"lowtide/shared/upload"
)

// The files, in the data folder, with which someone plays the shop that sends feeds.
const (
	KeyFile  = "retailer-key"
	FeedFile = "sample-feed.csv"
)

// equip gives the shop that sends feeds a key, and leaves that and a feed to upload in a folder.
func equip(ctx context.Context, clients *stores.Stores, folder string) error {
	shop, site, now := shops[quay].id(), clients.Settings.PublicURL, time.Now()
	return errors.Join(
		keepKey(ctx, clients, shop, filepath.Join(folder, KeyFile)),
		os.WriteFile(filepath.Join(folder, FeedFile), feed(now.Add(2*day), site), 0o600),
	)
}

// uploadFeed sends that shop's present prices.
func uploadFeed(ctx context.Context, clients *stores.Stores) error {
	now := time.Now()
	return clients.Bucket.Put(ctx, upload.NewKey(shops[quay].id(), "products.csv", now), "text/csv", feed(now, clients.Settings.PublicURL))
}

// keepKey makes a key, unless the file has one that still works.
func keepKey(ctx context.Context, clients *stores.Stores, shop, file string) error {
	kept, _ := os.ReadFile(file)
	if key, err := clients.Postgres.LiveKey(ctx, apikey.Hash(strings.TrimSpace(string(kept)))); err != nil || key.ID != 0 {
		return err
	}
	_, secret, err := clients.IssueKey(ctx, apikey.Key{Retailer: shop, Name: "demo"})
	if err != nil {
		return err
	}
	return os.WriteFile(file, []byte(secret+"\n"), 0o600)
}

// feed has the shop's prices of some time, and a few of the mistakes that real feeds have.
func feed(at time.Time, site string) []byte {
	rows := [][]string{strings.Fields("id title price shipping availability link image_link brand gtin mpn product_type description")}
	for i, w := range waresOf(quay) {
		item := w.offer(w.usualPrice(at), at, site)
		price := dollars.Format(item.Price.Minor) + " USD"
		switch {
		case i%70 == 11:
			price = "from " + price
		case i%110 == 60:
			price = dollars.Format(item.Price.Minor) + " EUR"
		}
		rows = append(rows, []string{
			item.SKU, item.Title, price, "0.00 USD", string(item.Availability), item.URL, item.ImageURL, item.Brand, item.GTIN, item.MPN, item.Category, item.Description,
		})
	}
	var file bytes.Buffer
	_ = csv.NewWriter(&file).WriteAll(rows)
	return file.Bytes()
}
