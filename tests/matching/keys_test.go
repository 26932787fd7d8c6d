package matching_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/match/grouping"
)

func TestAKeyThatManyProductsShareStaysShort(t *testing.T) {
	t.Parallel()
	shop, feed := shared.Shop(t, "US"), "id,title,link,price\n"
	for size := 1; size <= 12; size++ {
		feed += fmt.Sprintf("%d,Zorvath Quillon %d TB,LINK/%[1]d,20.00 USD\n", size, size)
	}
	shop.Push(feed)
	product := func(page string) string { return fmt.Sprint(shop.Compare(t, page).Product.ID) }
	shared.Run(t, "match", "merge", product("12"), "--into", product("11"))

	var longest int
	require.NoError(t, shared.Database(t).QueryRow(t.Context(), `
		SELECT count(*) FROM match_keys JOIN listings ON id = listing_id WHERE retailer_id = $1 GROUP BY key ORDER BY 1 DESC LIMIT 1`, shop.ID).Scan(&longest))
	assert.Equal(t, grouping.ListingsPerKey, longest)
}
