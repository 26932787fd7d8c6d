package rig

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/api"
	"lowtide/shared/compare"
	"lowtide/shared/gtin"
	"lowtide/shared/history"
	"lowtide/shared/kafka"
	"lowtide/shared/money"
	"lowtide/shared/retailer"
	"lowtide/shared/upload"
)

// Shop is a retailer that one test has to itself.
type Shop struct {
	ID      string
	lowtide *Lowtide
	t       *testing.T
}

// Shop registers a new retailer in a country, pricing in that country's currency.
func (l *Lowtide) Shop(t *testing.T, country string) *Shop {
	s := &Shop{ID: "shop-" + strings.ToLower(rand.Text()[:8]), lowtide: l, t: t}
	Call[any](t, l, "POST /admin/retailers", api.NewRetailer{ID: s.ID, RetailerSettings: api.RetailerSettings{Country: country}})
	return s
}

// Link is the address of one of the shop's pages.
func (s *Shop) Link(page string) string { return "https://" + s.ID + ".example/p/" + page }

// Feed writes a feed file. In its text, "LINK/" stands for the start of the shop's links.
func (s *Shop) Feed(text string) string {
	path := filepath.Join(s.t.TempDir(), "feed.csv")
	require.NoError(s.t, os.WriteFile(path, []byte(strings.ReplaceAll(text, "LINK/", s.Link(""))), 0o600))
	return path
}

// Push uploads a feed with the CLI, and waits for its report.
func (s *Shop) Push(text string, flags ...string) upload.Report {
	return RunJSON[upload.Report](s.t, s.lowtide, append([]string{"feed", "push", s.Feed(text), "--retailer", s.ID, "--wait"}, flags...)...)
}

// Fields are more of an event's JSON.
type Fields map[string]any

// Event is a record as any producer could write it, about one of the shop's pages.
func (s *Shop) Event(page, price string, at time.Time, more Fields) string {
	event := Fields{"retailer_id": s.ID, "product_url": s.Link(page), "price": price, "currency": "USD", "scraped_at": at}
	maps.Copy(event, more)
	encoded, err := json.Marshal(event)
	require.NoError(s.t, err)
	return string(encoded)
}

// Send writes records to raw-price-events in one go, and returns once the pipeline has dealt with them.
func (s *Shop) Send(records ...string) {
	marker := "marker-" + rand.Text()
	var messages []kafkago.Message
	for _, record := range append(records, s.Event(marker, "1.00", time.Now(), Fields{"availability": "delisted", "currency": s.currency()})) {
		messages = append(messages, kafkago.Message{Key: []byte(s.ID), Value: []byte(record)})
	}
	writer := &kafkago.Writer{
		Addr: kafkago.TCP(s.lowtide.Env["LOWTIDE_KAFKA_BROKERS"]), Transport: &kafkago.Transport{}, Topic: kafka.RawPriceEvents,
		Balancer: kafkago.Murmur2Balancer{}, RequiredAcks: kafkago.RequireAll, BatchTimeout: 10 * time.Millisecond, BatchSize: 10_000,
	}
	defer writer.Close()
	require.NoError(s.t, writer.WriteMessages(s.t.Context(), messages...))
	Eventually(s.t, func(t *assert.CollectT) { s.Compare(t, marker) })
}

func (s *Shop) currency() money.Currency {
	return Call[retailer.Retailer](s.t, s.lowtide, "GET /admin/retailers/"+s.ID, nil).Currency()
}

// Compare returns the answer for the product on one of the shop's pages.
func (s *Shop) Compare(t require.TestingT, page string) compare.Answer {
	return Call[compare.Answer](t, s.lowtide, "GET /compare?url="+url.QueryEscape(s.Link(page)), nil)
}

// Offer returns the shop's own offer on a page.
func (s *Shop) Offer(t require.TestingT, page string) compare.Offer {
	for _, o := range s.Compare(t, page).Offers {
		if o.URL == s.Link(page) {
			return o
		}
	}
	require.Fail(t, "the shop has no offer on page "+page)
	return compare.Offer{}
}

// Shows waits until the shop's offer on a page has a price, and returns it.
func (s *Shop) Shows(page, price string) (o compare.Offer) {
	s.t.Helper()
	Eventually(s.t, func(t *assert.CollectT) {
		o = s.Offer(t, page)
		assert.Equal(t, &price, o.Price)
	})
	return o
}

// HasHistory waits until the shop's prices for the product on a page are these, oldest first.
func (s *Shop) HasHistory(page string, prices ...string) {
	s.t.Helper()
	Eventually(s.t, func(t *assert.CollectT) {
		var found []string
		request := fmt.Sprintf("GET /products/%d/history", s.Compare(t, page).Product.ID)
		for _, point := range Call[api.List[history.Point]](t, s.lowtide, request, nil).Data {
			if point.Retailer == s.ID && point.Price != nil {
				found = append(found, *point.Price)
			}
		}
		assert.Equal(t, prices, found)
	})
}

var barcodes atomic.Int64

// Barcode returns a GTIN that no other test of the package has.
func Barcode() string {
	return gtin.Complete(fmt.Sprintf("40%010d", 7_300_000_017+barcodes.Add(1)*7919))
}
