package spine_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/tests/rig"
)

func TestALargeBatchKeepsEveryStepOfEveryListing(t *testing.T) {
	t.Parallel()
	const listings, steps = 700, 4
	shop, start := shared.Shop(t, "US"), ago(time.Hour)
	for round := range 2 {
		var events []string
		for step := round * steps; step < (round+1)*steps; step++ {
			for page := range listings {
				events = append(events, shop.Event(fmt.Sprint(page), fmt.Sprint(1000+page+step), start.Add(time.Duration(step)*time.Minute), nil))
			}
		}
		shop.Send(events...)
	}
	var whole int
	require.NoError(t, shared.Database(t).QueryRow(t.Context(), `
		SELECT count(*) FROM listings JOIN listing_details ON listing_id = id
		WHERE retailer_id = $1 AND version = 8 AND price = 100 * (1007 + substring(url FROM '/p/(\d+)$')::integer) AND seen_at > $2`,
		shop.ID, start.Add(6*time.Minute+time.Second)).Scan(&whole))
	assert.Equal(t, listings, whole)
	shop.HasHistory("0", strings.Fields("1000.00 1001.00 1002.00 1003.00 1004.00 1005.00 1006.00 1007.00")...)
}

func TestAnEventFindsTheOneListedVariantOnACrowdedPage(t *testing.T) {
	t.Parallel()
	shop := shared.Shop(t, "US")
	variant := func(sku int, availability string) string {
		return shop.Event("all", "10.00", ago(time.Hour), rig.Fields{"sku": fmt.Sprint("v", sku), "source": "feed", "availability": availability})
	}
	var events []string
	for sku := range 200 {
		events = append(events, variant(sku, "delisted"))
	}
	shop.Send(append(events, variant(200, "in_stock"))...)
	shop.Send(shop.Event("all", "11.00", ago(time.Minute), nil))
	assert.Equal(t, "v200", shop.Shows("all", "11.00").SKU)
}
