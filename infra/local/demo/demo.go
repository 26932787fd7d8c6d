// Package demo simulates three retailers, whose APIs Lowtide polls like any partner's.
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
	"lowtide/shared/source"
	"lowtide/shared/stores"
)

const historyDays = 90

// Serve runs the shops on loopback until the context ends, and returns their host and port.
func Serve(ctx context.Context) (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	server := &http.Server{Handler: storefronts(), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }()
	context.AfterFunc(ctx, func() { _ = server.Close() })
	return listener.Addr().String(), nil
}

// Stock registers the shops, sends their past prices and has their APIs polled. It refuses a
// database that has only real retailers.
func Stock(ctx context.Context, clients *stores.Stores) error {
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
	return nil
}

func stock(ctx context.Context, clients *stores.Stores, number int) error {
	s := shops[number]
	err := clients.Postgres.AddRetailer(ctx, retailer.Retailer{ID: s.id(), Country: "US", Currencies: []money.Currency{dollars}})
	if err != nil && !problem.Conflict.Is(err) {
		return err
	}
	if err := clients.Kafka.PublishObservations(ctx, past(number, time.Now())); err != nil {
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
func past(shop int, now time.Time) []observation.Observation {
	var observations []observation.Observation
	for _, w := range waresOf(shop) {
		var previous offer.Item
		for ago := historyDays; ago >= 0; ago-- {
			at := now.Truncate(day).Add(-time.Duration(ago) * day)
			if item := w.offer(w.usualPrice(at), at); item.Price != previous.Price || item.Availability != previous.Availability {
				previous = item
				observations = append(observations, observation.Observation{Item: item, Retailer: shops[shop].id(), At: at, Source: offer.API, FreshFor: 14 * day})
			}
		}
	}
	return observations
}

// Example waits until all shops offer one product, and returns the request that compares it.
func Example(ctx context.Context, clients *stores.Stores) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	for {
		id, err := clients.Postgres.FindProduct(ctx, compare.Ref{GTIN: catalogue()[0].barcode})
		var offers []compare.Listing
		if err == nil {
			_, offers, err = clients.Postgres.ProductOffers(ctx, id)
		}
		if len(offers) >= len(shops) || err != nil && !problem.NotFound.Is(err) {
			return fmt.Sprintf("/compare?product_id=%d", id), err
		}
		if err := pace.Sleep(ctx, 25*time.Millisecond); err != nil {
			return "", err
		}
	}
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
