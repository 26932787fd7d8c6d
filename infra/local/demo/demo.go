// Package demo simulates five retailers: three whose APIs Lowtide polls like any partner's, one that
// sends feeds, and one whose pages were scraped.
package demo

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"time"

	"lowtide/shared/compare"
	"lowtide/shared/money"
	"lowtide/shared/observation"
	"lowtide/shared/offer"
	"lowtide/shared/pace"
	"lowtide/shared/problem"
	"lowtide/shared/retailer"
	"lowtide/shared/search"
	"lowtide/shared/source"
	"lowtide/shared/stores"
)

const historyDays = 180

// Serve runs the shops on loopback until the context ends, and returns their host and port. The
// site is the address of the Lowtide that serves their pictures.
func Serve(ctx context.Context, site string) (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	server := &http.Server{Handler: storefronts(site), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }()
	context.AfterFunc(ctx, func() { _ = server.Close() })
	return listener.Addr().String(), nil
}

// Stock registers the shops, sends their past prices and has their APIs polled. The folder is
// given KeyFile and FeedFile. It refuses a database that has only real retailers.
func Stock(ctx context.Context, clients *stores.Stores, folder string) error {
	present, err := clients.Postgres.Retailers(ctx)
	if err != nil {
		return err
	}
	if len(present) > 0 && !slices.ContainsFunc(present, func(r retailer.Retailer) bool { return r.ID == shops[0].id() }) {
		return errors.New("this data has real retailers, and the demo's are simulated; give the demo a --data folder of its own")
	}
	for number := range shops {
		if err := stock(ctx, clients, number); err != nil {
			return err
		}
	}
	return errors.Join(misread(ctx, clients), equip(ctx, clients, folder))
}

func stock(ctx context.Context, clients *stores.Stores, number int) error {
	s := shops[number]
	err := clients.Postgres.AddRetailer(ctx, retailer.Retailer{ID: s.id(), Country: "US", Currencies: []money.Currency{dollars}})
	if err != nil && !problem.Conflict.Is(err) {
		return err
	}
	if err := clients.Kafka.PublishObservations(ctx, past(number, time.Now(), clients.Settings.PublicURL)); err != nil || s.source != offer.API {
		return err
	}
	s.partner.URL = "http://" + clients.Settings.DemoHost + "/" + s.name
	definition := source.Definition{ID: s.id(), Retailer: s.id(), Every: source.Duration(tick), RequestsPerSecond: 20, Partner: &s.partner}
	if err := definition.Complete(nil); err != nil {
		return err
	}
	_, saveErr := clients.Postgres.SaveSource(ctx, &definition)
	_, resumeErr := clients.Postgres.PauseSource(ctx, s.id(), false)
	return errors.Join(saveErr, resumeErr)
}

// past returns the changes of each day before now. On a restart, the pipeline knows those that it has.
func past(shop int, now time.Time, site string) []observation.Observation {
	var observations []observation.Observation
	// A vague ware comes with the first upload, once there are products that it may be.
	for _, w := range slices.DeleteFunc(waresOf(shop), ware.isVague) {
		seen := observation.Observation{Retailer: shops[shop].id(), Source: shops[shop].source, FreshFor: 14 * day}
		until := now
		if w.isForgotten() {
			until, seen.FreshFor = now.Add(-5*day), 0
		}
		start := now.Truncate(day).Add(-(historyDays+1)*day + time.Duration(w.chance(moment, 0)*float64(day))).Truncate(time.Minute)
		for at := start; at.Before(until); at = at.Add(day) {
			price, isLast := w.usualPrice(at), !at.Add(day).Before(until)
			if isLast || price != seen.Price.Minor || w.inStock(at) != (seen.Availability == offer.InStock) {
				seen.Item, seen.At = w.offer(price, at, site), at
				observations = append(observations, seen)
			}
		}
	}
	return observations
}

// Example waits until the shops' past is in and can be searched, has a feed uploaded on top of it, and
// returns the request that compares the first product.
func Example(ctx context.Context, clients *stores.Stores) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	for number := range shops {
		for {
			query := search.Query{Retailer: shops[number].id(), Category: families[len(families)-1].category, Market: clients.Home(), Sort: search.ByRelevance, Limit: 1}
			lastStocked, err := search.NewService(clients.Postgres).Search(ctx, query)
			if len(lastStocked.Data) > 0 {
				break
			}
			if err := errors.Join(err, pace.Sleep(ctx, 25*time.Millisecond)); err != nil {
				return "", err
			}
		}
	}
	id, err := clients.Postgres.FindProduct(ctx, compare.Ref{GTIN: catalogue()[0].barcode})
	return fmt.Sprintf("/compare?product_id=%d", id), errors.Join(err, uploadFeed(ctx, clients))
}

// Retire pauses the demo's sources, and reports whether the data has any.
func Retire(ctx context.Context, clients *stores.Stores) (found bool, err error) {
	for _, s := range shops {
		if _, err := clients.Postgres.PauseSource(ctx, s.id(), true); err == nil {
			found = true
		} else if !problem.NotFound.Is(err) {
			return false, err
		}
	}
	return found, nil
}
