// Package alerts_test follows alerts from the form to a mail server, through the built program.
package alerts_test

import (
	"context"
	"crypto/rand"
	"flag"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/alert"
	"lowtide/shared/api"
	"lowtide/shared/client"
	"lowtide/tests/rig"
)

var (
	post   = openPostOffice()
	shared = &rig.Lowtide{Settings: settings("LOWTIDE_SMTP_URL=smtp://"+post.address, "LOWTIDE_ALLOW_NETWORKS=127.0.0.1/32")}
)

func settings(more ...string) []string {
	return append(more, "LOWTIDE_ALERT_WINDOW=1s", "LOWTIDE_RATE_LIMIT=100000")
}

func TestMain(m *testing.M) {
	// These tests spend their time waiting for windows, so more run at once than there are cores.
	_ = flag.Set("test.parallel", "32")
	rig.Main(m, shared)
}

// scene is one test's own shop and shopper.
type scene struct {
	*testing.T
	lowtide *rig.Lowtide
	shop    *rig.Shop
	email   string
}

func newScene(t *testing.T) *scene {
	t.Parallel()
	return sceneOn(t, shared)
}

func sceneOn(t *testing.T, lowtide *rig.Lowtide) *scene {
	return &scene{T: t, lowtide: lowtide, shop: lowtide.Shop(t, "US"), email: newAddress()}
}

func newAddress() string { return strings.ToLower(rand.Text()[:10]) + "@shoppers.example" }

// event is a shop's whole statement on a page. Pages of one shop are never matched with each other.
func event(shop *rig.Shop, page, price string, more ...rig.Fields) string {
	fields := rig.Fields{"source": "feed", "sku": page, "title": page + " " + shop.ID, "availability": "in_stock"}
	for _, extra := range more {
		maps.Copy(fields, extra)
	}
	return shop.Event(page, price, time.Now(), fields)
}

// sell sets a price, and returns the product's ID.
func (s *scene) sell(page, price string, more ...rig.Fields) int64 {
	return s.sellAt(s.shop, page, price, more...)
}

func (s *scene) sellAt(shop *rig.Shop, page, price string, more ...rig.Fields) int64 {
	shop.Send(event(shop, page, price, more...))
	return shop.Compare(s, page).Product.ID
}

func (s *scene) body(product int64, fields rig.Fields) rig.Fields {
	body := rig.Fields{"product_id": fmt.Sprint(product), "currency": "USD", "email": s.email}
	maps.Copy(body, fields)
	return body
}

// watch sets an alert with the admin token.
func (s *scene) watch(product int64, fields rig.Fields) alert.Summary {
	return rig.Call[alert.Summary](s, s.lowtide, "POST /alerts", s.body(product, fields))
}

// ask sets an alert as a stranger would.
func (s *scene) ask(product int64, fields rig.Fields) alert.Summary {
	added, err := client.Call[alert.Summary](s.Context(), s.as(""), "POST /alerts", s.body(product, fields))
	require.NoError(s, err)
	return added
}

func (s *scene) as(token string) client.Client {
	return client.Client{URL: s.lowtide.Admin().URL, Token: token}
}

// status is that of a refusal, or 0.
func (s *scene) status(token, request string, body any) int {
	_, err := client.Call[any](s.Context(), s.as(token), request, body)
	if err == nil {
		return 0
	}
	var refusal *client.Error
	require.ErrorAs(s, err, &refusal)
	return refusal.Status
}

// alerts returns the shopper's, oldest first.
func (s *scene) alerts(t require.TestingT) []alert.Summary {
	alerts := rig.Call[api.AlertPage](t, s.lowtide, "GET /alerts?email="+url.QueryEscape(s.email), nil).Data
	slices.Reverse(alerts)
	return alerts
}

// reaches waits until the shopper's alerts are in these states, oldest first.
func (s *scene) reaches(states ...alert.State) {
	s.Helper()
	rig.Eventually(s.T, func(t *assert.CollectT) {
		var found []alert.State
		for _, a := range s.alerts(t) {
			found = append(found, a.State)
		}
		assert.Equal(t, states, found)
	})
}

// settle returns once a later change has gone all the way to a mail, so that silence so far means something.
func (s *scene) settle() {
	probe := &scene{T: s.T, lowtide: s.lowtide, shop: s.shop, email: newAddress()}
	page := "probe-" + rand.Text()
	probe.watch(probe.sell(page, "10.00"), rig.Fields{"target_price": "9.00"})
	probe.sell(page, "9.00")
	probe.receives(1)
}

// receives waits until the shopper has had that many mails, and returns the last.
func (s *scene) receives(count int) letter {
	s.Helper()
	rig.Eventually(s.T, func(t *assert.CollectT) { assert.GreaterOrEqual(t, len(post.inbox(s.email)), count) })
	inbox := post.inbox(s.email)
	require.Len(s, inbox, count)
	return inbox[count-1]
}

// hasOnly checks that nothing is on its way beyond the mails so far.
func (s *scene) hasOnly(count int) {
	s.Helper()
	s.settle()
	require.Len(s, post.inbox(s.email), count)
}

// browse fetches a page, or posts a form to it.
func browse(t *testing.T, link string, form url.Values) (status int, page string) {
	method := http.MethodGet
	if form != nil {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(context.Background(), method, link, strings.NewReader(form.Encode()))
	require.NoError(t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := http.DefaultTransport.RoundTrip(request)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, string(body)
}
