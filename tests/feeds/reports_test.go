package feeds_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/client"
	"lowtide/shared/upload"
	"lowtide/tests/rig"
)

const flawed = `id,title,price,gtin
a,Anvil,10.00,4.00638E+12
b,=1+1,-5.00,
c,"Chisel;@SUM(A1)",-6.00,
a,Anvil again,11.00,
d,Drill,12.00,
`

type checked struct {
	Offers   []map[string]any
	Rejected int
	Problems []upload.Problem
}

func check(t *testing.T, file string, flags ...string) checked {
	return rig.RunJSON[checked](t, shared, append([]string{"feed", "check", file, "--country", "US", "--currency", "USD"}, flags...)...)
}

func rowsByCode(groups []upload.Group) map[string][]int {
	rows := map[string][]int{}
	for _, group := range groups {
		rows[group.Code] = group.Rows
	}
	return rows
}

func TestTheReportIsTheSameInTheAPIBesideTheFileAndWithNoServer(t *testing.T) {
	t.Parallel()
	shop := shared.Shop(t, "US")
	report := shop.Push(flawed)
	assert.Equal(t, upload.Counts{New: 2, Rejected: 3}, report.Counts)
	assert.Equal(t, report.Rows, report.Total())
	assert.Equal(t, map[string][]int{"price_not_positive": {3, 4}, "duplicate_sku": {5}}, rowsByCode(report.Problems))
	assert.Equal(t, map[string][]int{"damaged_gtin": {2}}, rowsByCode(report.Warnings))

	var beside upload.Report
	text, err := os.ReadFile(inBucket(upload.ReportKey(report.Key)))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &beside))
	assert.Equal(t, report, beside)

	dry := check(t, shop.Feed(flawed))
	assert.Len(t, dry.Offers, 2)
	assert.Equal(t, 3, dry.Rejected)
	var tally upload.Tally
	for _, problem := range dry.Problems {
		tally.Add(problem)
	}
	assert.ElementsMatch(t, append(report.Problems, report.Warnings...), tally)
}

func TestRejectedRowsAreASheetThatHoldsNoFormula(t *testing.T) {
	t.Parallel()
	report := shared.Shop(t, "US").Push(flawed)
	sheet := shared.Run(t, "feed", "report", fmt.Sprint(report.ID), "--retailer", report.Retailer, "--rejected")
	lines, err := csv.NewReader(strings.NewReader(sheet)).ReadAll()
	require.NoError(t, err)
	require.Len(t, lines, 4)
	assert.Equal(t, []string{"id", "title", "price", "gtin"}, lines[0][3:])
	assert.Equal(t, []string{"b", "'=1+1", "'-5.00", ""}, lines[1][3:])
	assert.Equal(t, "Chisel;'@SUM(A1)", lines[2][4])
	assert.Equal(t, []string{"5", "duplicate_sku"}, lines[3][:2])
	beside, err := os.ReadFile(inBucket(upload.RejectsKey(report.Key)))
	require.NoError(t, err)
	assert.Equal(t, sheet, string(beside))

	other := shared.Shop(t, "US")
	key := strings.TrimSpace(shared.Run(t, "key", "add", "--retailer", other.ID))
	assert.Equal(t, http.StatusNotFound, status(t, key, "GET "+client.UploadPath(other.ID, report.ID)+"/rejected.csv", nil))
}

func TestAFileThatIsCutShortChangesNothing(t *testing.T) {
	t.Parallel()
	shop := shared.Shop(t, "US")
	shop.Push(catalogue("ab"))
	cut := shop.Feed(header + "a,,LINK/a,9.00 USD\nb,Bel")
	fails(t, "cut short", "feed", "push", cut, "--retailer", shop.ID, "--wait")
	assert.Equal(t, "10.00", *shop.Offer(t, "a").Price)

	var dry checked
	require.NoError(t, json.Unmarshal([]byte(fails(t, "cut short", "feed", "check", cut, "--country", "US", "--json")), &dry))
	assert.Empty(t, dry.Offers)
	assert.Equal(t, "truncated", dry.Problems[0].Code)
}

func TestAMappingIsSavedForARetailerOrForOneFeed(t *testing.T) {
	t.Parallel()
	shop := shared.Shop(t, "US")
	const own = "Stock ref,link,Our rate\na,LINK/a,7.00\n"
	fails(t, `"price":"Our rate"`, "feed", "push", shop.Feed(own), "--retailer", shop.ID, "--wait")
	assert.Equal(t, "7.00", check(t, shop.Feed(own), "--map", "price=Our rate").Offers[0]["price"])
	fails(t, `"cost" is not a field`, "feed", "set", "--retailer", shop.ID, "--map", "cost=Our rate")

	shared.Run(t, "feed", "set", "--retailer", shop.ID, "--map", `{"sku": "Stock ref", "price": "Our rate"}`)
	shared.Run(t, "feed", "set", "stock", "--retailer", shop.ID, "--partial")
	shared.Run(t, "feed", "set", "google", "--retailer", shop.ID, "--map", "{}")
	assert.Equal(t, upload.Counts{New: 1}, shop.Push(own).Counts)
	assert.Equal(t, upload.Counts{Unchanged: 1}, shop.Push(own, "--feed", "stock").Counts)
	assert.Equal(t, upload.Counts{New: 1}, shop.Push(catalogue("b"), "--feed", "google").Counts)

	shared.Run(t, "feed", "remove", "google", "--retailer", shop.ID)
	assert.NotContains(t, shared.Run(t, "feed", "list", "--retailer", shop.ID), "google")
}

func TestARetailerHasALimitedNumberOfFeeds(t *testing.T) {
	t.Parallel()
	shop := shared.Shop(t, "US")
	for n := range upload.MaxFeeds - 1 {
		rig.Call[any](t, shared, fmt.Sprintf("PATCH /retailers/%s/feeds/f%d", shop.ID, n), upload.Settings{})
	}
	fails(t, "remove one first", "feed", "set", "another", "--retailer", shop.ID)
	shared.Run(t, "feed", "set", "f0", "--retailer", shop.ID, "--partial")
}
