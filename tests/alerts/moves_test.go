package alerts_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/alert"
	"lowtide/tests/rig"
)

// decide has the operator change a product, and returns the request that undoes it.
func (s *scene) decide(action string, product int64, body rig.Fields) (undo string) {
	decision := rig.Call[struct{ ID string }](s, s.lowtide, fmt.Sprintf("POST /admin/products/%d/%s", product, action), body)
	return "POST /admin/match-decisions/" + decision.ID + "/undo"
}

func (s *scene) merge(product, into int64) (undo string) {
	return s.decide("merge", product, rig.Fields{"product_id": fmt.Sprint(into)})
}

func TestAnAlertFiresAfterItsProductIsMergedAway(t *testing.T) {
	s := newScene(t)
	second, third := shared.Shop(t, "US"), shared.Shop(t, "US")
	anvil, bellows, chisel := s.sell("anvil", "200.00"), s.sellAt(second, "bellows", "200.00"), s.sellAt(third, "chisel", "190.00")
	s.watch(anvil, rig.Fields{"target_price": 195})
	s.watch(anvil, at180)
	s.merge(anvil, bellows)
	s.merge(bellows, chisel)
	assert.Contains(t, s.receives(1).text, "190.00 USD at "+third.ID, "the merge itself brought a lower price")

	s.sellAt(second, "bellows", "175.00")
	assert.Contains(t, s.receives(2).text, "175.00 USD at "+second.ID)
}

func TestUndoingAMergeReturnsEachAlert(t *testing.T) {
	s := newScene(t)
	other := sceneOn(t, shared)
	anvil, bellows := s.sell("anvil", "200.00"), other.sell("bellows", "200.00")
	s.watch(anvil, at180)
	other.watch(bellows, at180)
	undo := s.merge(anvil, bellows)
	s.watch(anvil, at180)
	s.settle()
	require.Equal(t, other.alerts(t)[0].ProductID, s.alerts(t)[0].ProductID)

	rig.Call[any](t, shared, undo, nil)
	other.sell("bellows", "175.00")
	other.receives(1)
	s.hasOnly(0)
	s.sell("anvil", "170.00")
	assert.Contains(t, s.receives(1).text, "170.00 USD at "+s.shop.ID)
	s.reaches(alert.Fired, alert.Fired)
}

func TestAfterASplitAnAlertStaysWithWhatItsIDLeadsTo(t *testing.T) {
	for _, leaver := range []int{0, 1} {
		t.Run([]string{"the founder leaves", "another leaves"}[leaver], func(t *testing.T) {
			s := newScene(t)
			other, barcode := shared.Shop(t, "US"), rig.Fields{"gtin": rig.Barcode(), "title": "Orlen Desk Fan " + s.shop.ID}
			product := s.sell("fan", "200.00", barcode)
			require.Equal(t, product, s.sellAt(other, "fan", "200.00", barcode))
			s.watch(product, at180)
			listing := []*rig.Shop{s.shop, other}[leaver].Offer(t, "fan").ListingID
			s.decide("split", product, rig.Fields{"listing_ids": []string{fmt.Sprint(listing)}})

			s.sellAt(other, "fan", "170.00", barcode)
			s.hasOnly(0)
			s.sell("fan", "175.00", barcode)
			assert.Contains(t, s.receives(1).text, "175.00 USD at "+s.shop.ID)
		})
	}
}
