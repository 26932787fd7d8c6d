package pipeline

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"lowtide/shared/offer"
)

// batchOf numbers its events in their EventIDs.
func batchOf(random *rand.Rand, retailers, listings int, bySKU bool) []*event {
	events := make([]*event, leastToHalve)
	for i := range events {
		e := &event{}
		e.EventID, e.Retailer = fmt.Sprintf("%05d", i), fmt.Sprint(random.IntN(retailers))
		if name := 1 + random.IntN(listings); bySKU {
			e.SKU = fmt.Sprint(name)
		} else {
			e.page = offer.Page(name)
		}
		events[i] = e
	}
	return events
}

func TestStagesKeepAListingsEventsInOrderAndARetailersLastOneLast(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		events := batchOf(random, rapid.IntRange(1, 20).Draw(t, "retailers"), rapid.IntRange(1, 3000).Draw(t, "listings"), rapid.Bool().Draw(t, "by SKU"))
		name := func(e *event) string { return fmt.Sprint(e.Retailer, " ", e.SKU, " ", e.page) }
		cut := stages(events)
		require.Len(t, cut, 2)
		part, latest := map[string]int{}, map[string]string{}
		for i, half := range cut[0] {
			for _, e := range half {
				if first, seen := part[name(e)]; seen && first != i || latest[name(e)] >= e.EventID {
					t.Fatalf("event %s of %s can overtake another", e.EventID, name(e))
				}
				part[name(e)], latest[name(e)], latest[e.Retailer] = i, e.EventID, max(latest[e.Retailer], e.EventID)
			}
		}
		for _, e := range cut[1][0] {
			assert.Greater(t, e.EventID, latest[e.Retailer])
		}
		assert.Len(t, slices.Concat(cut[0][0], cut[0][1], cut[1][0]), len(events))
	})
}

func TestABatchThatCanNameAListingInTwoWaysStaysWhole(t *testing.T) {
	events := batchOf(rand.New(rand.NewPCG(1, 0)), 3, 1000, true)
	assert.InDelta(t, len(events)/2, len(stages(events)[0][0]), float64(len(events)/5))
	events[7].SKU = ""
	assert.Equal(t, []stage{{events}}, stages(events))
}
