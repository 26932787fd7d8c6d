package sources_test

import (
	"context"
	"fmt"
	"net/http"
	"net/netip"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/config"
	"lowtide/shared/money"
	"lowtide/shared/offer"
	"lowtide/shared/retailer"
	"lowtide/shared/source"
	"lowtide/shared/stores"
	"lowtide/tests/rig"
)

// instance has connections of its own, as a second copy of the function would.
func instance(t *testing.T, lowtide *rig.Lowtide) *stores.Stores {
	return lowtide.Connect(t, func(settings *config.Settings) {
		settings.SecretsFolder, settings.AllowNetworks = filepath.Join(lowtide.Data, "secrets"), []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
	})
}

// Three of the instances are cut short again and again, as a function is when its time ends.
func TestFourInstancesShareAKeysRateAndNeverPollOneSourceTwiceAtOnce(t *testing.T) {
	lowtide := rig.Own(t, allowLoopback)
	const rate, pages = 20, 6
	var mutex sync.Mutex
	var arrivals []time.Time
	busy, last := map[string]context.Context{}, map[string]int{}
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.FormValue("page"))
		mutex.Lock()
		if other := busy[r.URL.Path]; other != nil {
			// A request that its instance has just given up takes a moment to be seen as over.
			assert.Eventually(t, func() bool { return other.Err() != nil }, time.Second, time.Millisecond)
		}
		// A page that was cut short is asked for again; otherwise runs go on where they stopped.
		assert.Contains(t, []int{last[r.URL.Path], last[r.URL.Path]%(pages+1) + 1}, page)
		arrivals, busy[r.URL.Path], last[r.URL.Path] = append(arrivals, time.Now()), r.Context(), page
		mutex.Unlock()
		items := []object{}
		if page <= pages {
			items = append(items, object{"id": page, "price": 5})
		}
		answer(w, http.StatusOK, items)
	})
	ctx, stop := context.WithCancel(t.Context())
	var instances sync.WaitGroup
	defer instances.Wait()
	defer stop()
	for range 3 {
		poller := instance(t, lowtide).Poller()
		instances.Go(func() {
			for ctx.Err() == nil {
				invocation, end := context.WithTimeout(ctx, 900*time.Millisecond)
				poller.Run(invocation)
				end()
			}
		})
	}
	started := time.Now()
	var shops []*rig.Shop
	for i := range 4 {
		shops = append(shops, lowtide.Shop(t, "US"))
		add(t, lowtide, shops[i], fmt.Sprint(address, "/", i), `
every: 1s
requests_per_second: 20
credentials: {token: one-key}
partner: {url: "API", auth: {type: bearer}, paging: {type: page, parameter: page}, fields: {sku: id, price: price}}`)
	}
	rig.Eventually(t, func(t *assert.CollectT) {
		for _, shop := range shops {
			assert.GreaterOrEqual(t, status(t, lowtide, shop).Runs, int64(3))
		}
	})
	mutex.Lock()
	defer mutex.Unlock()
	for count, at := range arrivals {
		require.LessOrEqual(t, float64(count), rate*at.Sub(started).Seconds())
	}
}

type unchanging struct {
	shop  *rig.Shop
	polls atomic.Int32
}

// List pretends that each poll is 30 seconds after the last, starting an hour ago.
func (u *unchanging) List(context.Context, string) (page source.Page, err error) {
	poll := u.polls.Add(1)
	page.AskedAt, page.Next = time.Now().Add(time.Duration(poll-120)*30*time.Second), strconv.Itoa(int(poll))
	page.Items = []offer.Item{{SKU: "a", URL: u.shop.Link("a"), Currency: "USD", Price: money.Some(1000)}, {SKU: page.Next, Currency: "USD", Availability: offer.Delisted}}
	if poll == 120 {
		page.Next = ""
	}
	return page, nil
}

func TestAnHourOfPollsWithNoChangeAddsNoHistory(t *testing.T) {
	t.Parallel()
	shop := shared.Shop(t, "US")
	poller := instance(t, shared).Poller()
	poller.Store = unclaimed{poller.Store}
	poller.Open = func(context.Context, *source.Definition, retailer.Retailer) (source.Reader, error) {
		return source.Reader{Lister: &unchanging{shop: shop}}, nil
	}
	poller.Poll(t.Context(), &source.Claim{Started: time.Now(), Definition: source.Definition{
		ID: shop.ID, Retailer: shop.ID, Every: source.Duration(30 * time.Second), Policy: &source.Policy{},
	}})
	shop.Send(shop.Event("a", "11.00", time.Now(), nil))
	shop.HasHistory("a", "10.00", "11.00")
	assert.False(t, shop.Offer(t, "a").Stale)
}

// unclaimed lets a poller run a source that is not stored.
type unclaimed struct{ source.Store }

func (unclaimed) RenewClaim(context.Context, *source.Claim) error             { return nil }
func (unclaimed) SavePage(context.Context, *source.Claim, *source.Page) error { return nil }
