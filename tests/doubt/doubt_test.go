// Package doubt_test follows doubtful prices through the gate, the detector and review.
package doubt_test

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/api"
	"lowtide/shared/change"
	"lowtide/shared/client"
	"lowtide/shared/review"
	"lowtide/shared/upload"
	"lowtide/tests/rig"
)

var shared = &rig.Lowtide{}

func TestMain(m *testing.M) { rig.Main(m, shared) }

func ago(length time.Duration) time.Time { return time.Now().Add(-length) }

// seller is a shop with one listing of a product.
type seller struct {
	*rig.Shop
	barcode string
}

func newSeller(t *testing.T, barcode string, prices ...string) seller {
	s := seller{shared.Shop(t, "US"), barcode}
	for _, price := range prices {
		s.asks(price, time.Now())
	}
	return s
}

func (s seller) asks(price string, at time.Time) {
	s.Send(s.Event("a", price, at, rig.Fields{"source": "feed", "sku": "a", "gtin": s.barcode, "title": "Tessary Laptop " + s.barcode}))
}

func (s seller) reviews(t require.TestingT) []review.Item {
	all := rig.Call[api.List[review.Item]](t, shared, "GET /admin/reviews?kind=price", nil).Data
	return slices.DeleteFunc(all, func(item review.Item) bool { return item.Retailer != s.ID })
}

func (s seller) onlyReview(t *testing.T) (item review.Item) {
	rig.Eventually(t, func(t *assert.CollectT) {
		waiting := s.reviews(t)
		require.Len(t, waiting, 1)
		item = waiting[0]
	})
	return item
}

func (s seller) isUnderReview(t *testing.T, want bool) {
	rig.Eventually(t, func(t *assert.CollectT) { assert.Equal(t, want, s.Offer(t, "a").UnderReview) })
}

func TestAHeldPriceReachesNoComparisonHistoryOrChange(t *testing.T) {
	t.Parallel()
	barcode, since := rig.Barcode(), time.Now().UTC().Format(time.RFC3339)
	rival, shop := newSeller(t, barcode, "120.00"), newSeller(t, barcode, "100.00", "10.00")
	shop.isUnderReview(t, true)
	assert.Equal(t, "100.00", *shop.Offer(t, "a").Price)
	assert.Equal(t, rival.ID, shop.Compare(t, "a").Best.Retailer)
	assert.Equal(t, "10.00 is more than 50% below the previous price, 100.00", shop.onlyReview(t).Reason)

	shop.asks("99.00", time.Now())
	assert.Empty(t, shop.reviews(t), "a return to normal closes the review")
	shop.isUnderReview(t, false)
	shop.HasHistory("a", "100.00", "99.00")
	rig.Eventually(t, func(t *assert.CollectT) {
		var prices []string
		for _, c := range rig.Call[api.List[change.Record]](t, shared, "GET /products/changes?since="+since, nil).Data {
			if c.Retailer == shop.ID && c.SKU == "a" {
				prices = append(prices, *c.Price)
			}
		}
		assert.Equal(t, []string{"100.00", "99.00"}, prices)
	})
}

func TestASlideIsHeldUntilAccepted(t *testing.T) {
	t.Parallel()
	shop := newSeller(t, rig.Barcode(), "100.00", "60.00", "36.00")
	shop.Shows("a", "60.00")
	shared.Run(t, "review", "accept", shop.onlyReview(t).ID)
	assert.Equal(t, "36.00", *shop.Compare(t, "a").Best.Price)
	shop.asks("35.00", time.Now())
	shop.HasHistory("a", "100.00", "60.00", "36.00", "35.00")
}

func TestARejectedPriceIsNotQueuedAgainUntilThatIsUndone(t *testing.T) {
	t.Parallel()
	shop := newSeller(t, rig.Barcode(), "100.00", "30.00")
	id := shop.onlyReview(t).ID
	shared.Run(t, "review", "reject", id)
	shop.asks("30.00", time.Now())
	assert.Empty(t, shop.reviews(t))
	assert.Equal(t, "100.00", *shop.Compare(t, "a").Best.Price)

	shared.Run(t, "review", "accept", id)
	shop.HasHistory("a", "100.00", "30.00")
	shared.Run(t, "review", "reject", id)
	shop.Shows("a", "100.00")
	shop.HasHistory("a", "100.00")
}

func TestAcceptingAReplacedPriceChangesOnlyHistory(t *testing.T) {
	t.Parallel()
	shop := newSeller(t, rig.Barcode(), "100.00", "40.00")
	id := shop.onlyReview(t).ID
	shop.asks("95.00", time.Now())
	shared.Run(t, "review", "accept", id)
	shop.HasHistory("a", "100.00", "40.00", "95.00")
	assert.Equal(t, "95.00", *shop.Offer(t, "a").Price)

	_, err := client.Call[any](t.Context(), shared.Admin(), "POST /admin/reviews/"+id+"/reject", nil)
	assert.True(t, client.HasStatus(err, http.StatusConflict), err)
	_, err = client.Call[any](t.Context(), shared.Admin(), "POST /admin/reviews/p99999999999/accept", nil)
	assert.True(t, client.HasStatus(err, http.StatusNotFound), err)
}

func TestAWholeUploadIsDecidedAtOnce(t *testing.T) {
	t.Parallel()
	shop := seller{Shop: shared.Shop(t, "US")}
	feed := func(price int) string {
		return fmt.Sprintf("id,title,link,price\na,Anvil,LINK/a,%d USD\nb,Bellows,LINK/b,%d USD\nc,Chisel,LINK/c,5 USD\n", price, 2*price)
	}
	shop.Push(feed(100))
	report := shop.Push(feed(30))
	assert.Equal(t, upload.Counts{Held: 2, Unchanged: 1}, report.Counts)
	assert.Equal(t, "Accepted 2 held prices.\n", shared.Run(t, "review", "accept", "--upload", strconv.FormatInt(report.ID, 10)))
	assert.Equal(t, "60.00", *shop.Offer(t, "b").Price)
	assert.Empty(t, shop.reviews(t))
}

func TestImplausiblePricesAreHeldOnFirstSightAndNeverReleased(t *testing.T) {
	t.Parallel()
	barcode := rig.Barcode()
	newSeller(t, barcode, "800.00")
	newSeller(t, barcode, "820.00")
	for _, c := range []struct{ barcode, price string }{{rig.Barcode(), "0.01"}, {rig.Barcode(), "999999.00"}, {barcode, "80000.00"}} {
		shop := newSeller(t, c.barcode)
		shop.asks(c.price, ago(3*time.Hour))
		shop.asks(c.price, time.Now())
		shop.Send(shop.Event("a", c.price, time.Now(), nil))
		assert.True(t, shop.onlyReview(t).Implausible, c.price)
		for _, o := range shop.Compare(t, "a").Offers {
			assert.NotEqual(t, shop.ID, o.Retailer)
		}
	}
}

func TestEvidenceReleasesALargeMove(t *testing.T) {
	t.Parallel()
	t.Run("the same price an hour later", func(t *testing.T) {
		shop := newSeller(t, rig.Barcode())
		shop.asks("100.00", ago(3*time.Hour))
		shop.asks("40.00", ago(2*time.Hour))
		shop.asks("40.00", ago(90*time.Minute))
		shop.onlyReview(t)
		shop.asks("40.00", ago(time.Minute))
		shop.Shows("a", "40.00")
		assert.Empty(t, shop.reviews(t))
	})
	t.Run("a second source, where repetition is not enough", func(t *testing.T) {
		shop := newSeller(t, rig.Barcode())
		shop.asks("100.00", ago(3*time.Hour))
		shop.asks("15.00", ago(2*time.Hour))
		shop.asks("15.00", ago(time.Minute))
		shop.onlyReview(t)
		shop.Send(shop.Event("a", "15.00", time.Now(), rig.Fields{"source": "scrape"}))
		shop.Shows("a", "15.00")
	})
	t.Run("other retailers", func(t *testing.T) {
		barcode := rig.Barcode()
		shops := []seller{newSeller(t, barcode, "100.00"), newSeller(t, barcode, "102.00"), newSeller(t, barcode, "98.00")}
		shops[0].asks("40.00", time.Now())
		shops[1].asks("41.00", time.Now())
		shops[0].onlyReview(t)
		shops[2].asks("39.00", time.Now())
		shops[2].Shows("a", "39.00")
		shops[1].Shows("a", "41.00")
		shops[0].Shows("a", "40.00")
	})
}

func TestAWrongFirstPriceDoesNotKeepHonestShopsOut(t *testing.T) {
	t.Parallel()
	barcode := rig.Barcode()
	wrong := newSeller(t, barcode, "9.98")
	newSeller(t, barcode, "998.00").onlyReview(t)
	newSeller(t, barcode, "1010.00")
	newSeller(t, barcode, "1020.00")
	wrong.onlyReview(t)
	rig.Eventually(t, func(t *assert.CollectT) { assert.Equal(t, "998.00", *wrong.Compare(t, "a").Offers[0].Price) })
}

func TestTheDetectorWithdrawsWhatOnlyLaterPricesReveal(t *testing.T) {
	t.Parallel()
	barcode := rig.Barcode()
	early := newSeller(t, barcode, "30.00")
	early.HasHistory("a", "30.00")
	for _, price := range []string{"300.00", "310.00", "290.00"} {
		newSeller(t, barcode, price)
	}
	assert.Contains(t, early.onlyReview(t).Reason, "median at other retailers, 300.00")
	rig.Eventually(t, func(t *assert.CollectT) { assert.Len(t, early.Compare(t, "a").Offers, 3) })
	early.HasHistory("a")

	late := newSeller(t, barcode, "100.00")
	late.onlyReview(t)
	early.asks("305.00", time.Now())
	early.HasHistory("a", "305.00")
}
