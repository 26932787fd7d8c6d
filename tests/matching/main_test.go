// Package matching_test follows listings into products, and operators' corrections of them,
// through the built program.
package matching_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/api"
	"lowtide/shared/compare"
	"lowtide/shared/match/grouping"
	"lowtide/tests/rig"
)

var shared = &rig.Lowtide{}

func TestMain(m *testing.M) { rig.Main(m, shared) }

// A stall is a shop with one listing, on the page "x".
type stall struct {
	*rig.Shop
	t *testing.T
}

func open(t *testing.T, title, barcode string) stall {
	s := stall{shared.Shop(t, "US"), t}
	s.sell(title, barcode, "")
	return s
}

func (s stall) sell(title, barcode, image string) {
	s.Push(fmt.Sprintf("id,title,link,price,gtin,image_link\nx,%q,LINK/x,50.00 USD,%s,%s\n", title, barcode, image))
}

func (s stall) product() string { return fmt.Sprint(s.Compare(s.t, "x").Product.ID) }
func (s stall) listing() string { return fmt.Sprint(s.Offer(s.t, "x").ListingID) }

// shows waits until a comparison, which may be cached, has the offers of just these shops.
func shows(t *testing.T, query string, stalls ...stall) {
	t.Helper()
	var want []string
	for _, s := range stalls {
		want = append(want, s.ID)
	}
	rig.Eventually(t, func(t *assert.CollectT) {
		var got []string
		for _, o := range rig.Call[compare.Answer](t, shared, "GET /compare?"+query, nil).Offers {
			got = append(got, o.Retailer)
		}
		assert.ElementsMatch(t, want, got)
	})
}

// together waits until each of the shops' pages leads to the offers of them all, and no others.
func together(t *testing.T, stalls ...stall) {
	t.Helper()
	for _, s := range stalls {
		shows(t, "url="+s.Link("x"), stalls...)
	}
}

func (s stall) reviews() []grouping.Review {
	queue := rig.Call[api.List[grouping.Review]](s.t, shared, "GET /admin/reviews?kind=match&limit=1000", nil).Data
	return slices.DeleteFunc(queue, func(r grouping.Review) bool { return r.Listing.Retailer != s.ID })
}

func (s stall) review() grouping.Review {
	reviews := s.reviews()
	require.Len(s.t, reviews, 1)
	return reviews[0]
}

func decide(t *testing.T, args ...string) grouping.Decision {
	return rig.RunJSON[grouping.Decision](t, shared, append([]string{"match"}, args...)...)
}
