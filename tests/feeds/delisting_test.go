package feeds_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/upload"
	"lowtide/tests/rig"
)

func TestAFullFeedDelistsWhatItNoLongerHolds(t *testing.T) {
	t.Parallel()
	shop := shared.Shop(t, "US")
	shop.Push(catalogue("abcdefghij"))
	report := shop.Push(catalogue("abcde") + "f,,LINK/f,oops\ng,,LINK/g,900.00 USD\n")
	assert.Equal(t, upload.Counts{Unchanged: 5, Held: 1, Rejected: 1}, report.Counts)
	assert.Equal(t, upload.Done, report.State, "30% is not more than 30%")
	assert.EqualValues(t, 3, report.Delisted)
	assert.Equal(t, "abcdefg", listed(t, shop))

	report = shop.Push(catalogue("abcdegh"))
	assert.EqualValues(t, 1, report.Delisted, "a row that was rejected last time is still the feed's")
	assert.Equal(t, "abcdegh", listed(t, shop))
	assert.EqualValues(t, "in_stock", shop.Offer(t, "h").Availability)
}

func TestALargeDelistingWaitsForTheOperatorWhileThePricesApply(t *testing.T) {
	t.Parallel()
	shop := shared.Shop(t, "US")
	shop.Push(catalogue("abcde"))
	short := catalogue("ab") + "c,,LINK/c,9.00 USD\n"
	assert.Contains(t, shared.Run(t, "feed", "push", shop.Feed(short), "--retailer", shop.ID, "--wait"), "waits for the operator")
	shop.Shows("c", "9.00")
	first := rig.RunJSON[struct{ Data []upload.Report }](t, shared, "feed", "uploads", "--retailer", shop.ID, "--state", "waiting").Data[0]
	assert.Equal(t, upload.Done, rig.RunJSON[upload.Report](t, shared, "feed", "decline", fmt.Sprint(first.ID)).State)
	fails(t, "already been declined", "feed", "approve", fmt.Sprint(first.ID))
	assert.Equal(t, "abcde", listed(t, shop))

	second := shop.Push(short)
	require.Equal(t, upload.Waiting, second.State)
	assert.ElementsMatch(t, []string{"d", "e"}, second.Missing.Examples)
	assert.EqualValues(t, 2, rig.RunJSON[upload.Report](t, shared, "feed", "approve", fmt.Sprint(second.ID)).Delisted)
	assert.Equal(t, "abc", listed(t, shop))
}

func TestALaterUploadEndsTheWait(t *testing.T) {
	t.Parallel()
	shop := shared.Shop(t, "US")
	shop.Push(catalogue("abcde"))
	broken := shop.Push(catalogue("a"))
	assert.EqualValues(t, 1, shop.Push(catalogue("abcd")).Delisted)
	fails(t, "already been superseded", "feed", "approve", fmt.Sprint(broken.ID))
	assert.Equal(t, "abcd", listed(t, shop))
	rig.Eventually(t, func(t *assert.CollectT) { assert.Equal(t, upload.Done, reportOn(t, broken).State) })
}

func TestARowWhoseSKUCannotBeReadDelistsNothing(t *testing.T) {
	t.Parallel()
	shop := shared.Shop(t, "US")
	shop.Push(catalogue("abcde"))
	report := shop.Push(catalogue("abcd") + "1.23E+11,,LINK/e,10.00 USD\n")
	assert.Equal(t, upload.Done, report.State, "its link says which it is")
	report = shop.Push(catalogue("abcd") + "1.23E+11,,,10.00 USD\n")
	assert.Equal(t, upload.Waiting, report.State)
	assert.Equal(t, "abcde", listed(t, shop))
}

func TestListingsWithoutSKUsAreKnownByTheirLinks(t *testing.T) {
	t.Parallel()
	shop := shared.Shop(t, "US")
	shop.Push("link,price\nLINK/a,5\nLINK/b,5\nLINK/c,5\nLINK/d,5\n")
	report := shop.Push("sku,link,price\na,LINK/a,5\nb,LINK/b,5\n,LINK/c?utm_source=x,5\n")
	assert.EqualValues(t, 1, report.Delisted)
	assert.Zero(t, shop.Push("link,price\nLINK/a,5\nLINK/b,5\nLINK/c,5\n").Delisted)
}

func TestAListingEndsWhenNoFullFeedHoldsIt(t *testing.T) {
	t.Parallel()
	shop := shared.Shop(t, "US")
	shared.Run(t, "feed", "set", "outlet", "--retailer", shop.ID)
	shared.Run(t, "feed", "set", "stock", "--retailer", shop.ID, "--partial")
	shop.Push(catalogue("abcdefg"))
	shop.Push(catalogue("gwxyz"), "--feed", "outlet")
	shop.Push(catalogue("fp"), "--feed", "stock")
	shop.Push(catalogue("a"), "--feed", "stock")
	shop.Push(catalogue("wxyz"), "--feed", "outlet")
	assert.Equal(t, "abcdefgpwxyz", listed(t, shop))
	assert.EqualValues(t, 2, shop.Push(catalogue("abcde")).Delisted, "a partial feed's update does not keep f")
	assert.Equal(t, "abcdepwxyz", listed(t, shop))
	fails(t, `no feed "stok"`, "feed", "push", shop.Feed(catalogue("a")), "--retailer", shop.ID, "--feed", "stok")
}

func TestAFolderThatIsNoFeedDelistsNothing(t *testing.T) {
	t.Parallel()
	shop := shared.Shop(t, "US")
	shop.Push(catalogue("abcd"))
	report := await(t, store(t, shop, "monday/feed.csv", catalogue("abce")))
	assert.Equal(t, "unknown_feed", report.Warnings[0].Code)
	assert.Equal(t, "abcde", listed(t, shop))
}
