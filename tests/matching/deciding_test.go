package matching_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"lowtide/shared/api"
	"lowtide/shared/change"
	"lowtide/shared/client"
	"lowtide/shared/match/grouping"
	"lowtide/tests/rig"
)

func refused(t *testing.T, status int, request string, body any) {
	t.Helper()
	_, err := client.Call[any](t.Context(), shared.Admin(), request, body)
	assert.True(t, client.HasStatus(err, status), "%s: %v", request, err)
}

func TestAReviewIsAcceptedUndoneAndRejected(t *testing.T) {
	t.Parallel()
	barcode := rig.Barcode()
	first, second := open(t, "Dunmere Juice 1l", barcode), open(t, "Dunmere Juice 1l 4 Pack", barcode)
	together(t, second)
	id, path := second.product(), "POST /admin/reviews/"+second.review().ID

	accepted := rig.Call[grouping.Review](t, shared, path+"/accept", nil)
	assert.Equal(t, "accepted", accepted.State)
	together(t, first, second)
	shows(t, "product_id="+id, first, second)
	assert.Empty(t, second.reviews())
	assert.Equal(t, accepted.DecisionID, rig.Call[grouping.Review](t, shared, path+"/accept", nil).DecisionID)
	refused(t, http.StatusConflict, path+"/reject", nil)
	rig.Eventually(t, func(t *assert.CollectT) {
		var moves []string
		for _, c := range rig.Call[api.List[change.Record]](t, shared, "GET /products/changes?since=2020-01-01T00:00:00Z&limit=1000", nil).Data {
			if c.Retailer == second.ID && c.Kind == change.Moved {
				moves = append(moves, fmt.Sprint(c.PreviousProductID, " to ", c.ProductID))
			}
		}
		assert.Equal(t, []string{id + " to " + first.product()}, moves)
	})

	decide(t, "undo", fmt.Sprint(accepted.DecisionID))
	shows(t, "product_id="+id, second)
	assert.Equal(t, "open", second.review().State)

	rig.Call[any](t, shared, path+"/reject", nil)
	second.sell("Dunmere Juice 1l", barcode, "")
	together(t, second)
	assert.Empty(t, second.reviews())
	assert.Contains(t, shared.Run(t, "match", "decisions", "--pairs"), "Dunmere Juice 1l 4 Pack,")
}

func TestASplitSticksAndLeavesTheIDWithTheFounder(t *testing.T) {
	t.Parallel()
	const title = "Corvane Lamp CL-3308V"
	founder, second, third := open(t, title, ""), open(t, title, ""), open(t, title, "")
	together(t, founder, second, third)
	id := founder.product()

	split := decide(t, "split", id, founder.listing())
	shows(t, "product_id="+id, founder)
	together(t, second, third)

	second.sell(title+" New", "", "")
	late := open(t, title, "")
	assert.Contains(t, []string{id, second.product()}, late.product())
	assert.Equal(t, second.product(), third.product())
	assert.NotEqual(t, id, second.product())

	decide(t, "undo", fmt.Sprint(split.ID))
	shows(t, "product_id="+id, founder, second, third, late)
	refused(t, http.StatusConflict, fmt.Sprintf("POST /admin/match-decisions/%d/undo", split.ID), nil)
}

func TestMovesAndMergesAreUndoneLatestFirst(t *testing.T) {
	t.Parallel()
	chair, sameChair := open(t, "Ilmar Chair IC-9012K", ""), open(t, "Ilmar Chair IC-9012K", "")
	stool, bench := open(t, "Yarrowby pine stool", ""), open(t, "Tolsford garden bench", "")
	chairs := chair.product()

	move := decide(t, "move", chair.listing(), "--to", stool.product())
	together(t, chair, stool)
	together(t, sameChair)
	merge := decide(t, "merge", stool.product(), "--into", bench.product())
	shows(t, "product_id="+chairs, chair, stool, bench)

	refused(t, http.StatusConflict, fmt.Sprintf("POST /admin/match-decisions/%d/undo", move.ID), nil)
	decide(t, "undo", fmt.Sprint(merge.ID))
	decide(t, "undo", fmt.Sprint(move.ID))
	shows(t, "product_id="+chairs, chair, sameChair)
	together(t, stool)
	together(t, bench)

	refused(t, http.StatusConflict, "POST /admin/products/"+chairs+"/merge", api.Destination{ProductID: sameChair.listing()})
	refused(t, http.StatusNotFound, "POST /admin/products/"+chairs+"/merge", api.Destination{ProductID: "999999999"})
	refused(t, http.StatusBadRequest, "POST /admin/products/"+chairs+"/split", api.SplitOff{ListingIDs: []string{bench.listing()}})
	refused(t, http.StatusBadRequest, "POST /admin/products/"+chairs+"/split", api.SplitOff{ListingIDs: []string{chair.listing(), sameChair.listing()}})
}
