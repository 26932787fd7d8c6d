package readapi_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/api"
	"lowtide/shared/search"
	"lowtide/tests/rig"
)

// skus pages through a search, and returns the SKU of each result's offer.
func skus(t require.TestingT, query string) (found []string) {
	for cursor := new(""); cursor != nil; {
		page := rig.Call[search.Page](t, shared, "GET /products?"+query+"&cursor="+*cursor, nil)
		for _, result := range page.Data {
			found = append(found, result.Offer.SKU)
		}
		cursor = page.NextCursor
	}
	return found
}

func finds(t *testing.T, query string, want ...string) {
	t.Helper()
	rig.Eventually(t, func(t *assert.CollectT) { assert.ElementsMatch(t, want, skus(t, query), query) })
}

func TestNamesAreFoundAsPeopleTypeThem(t *testing.T) {
	t.Parallel()
	shop, barcode := shared.Shop(t, "US"), rig.Barcode()
	shop.Push(`id,title,brand,link,price,gtin,color
xm5,Sonique WH-1000XM5 Wireless Headphones,Sonique,LINK/1,300,` + barcode + `,Vermilion
xm4,Sonique WH1000XM4 Wireless Headphones,Sonique,LINK/2,200,,
case,Case for Sonique WH-1000XM5,Baggo,LINK/3,20,,
torch,Crème Brûlée Torch,Flamée,LINK/4,25,,
trivet,Cast Iron Trivet,,LINK/5,10,,
privet,Privet Hedge Shears,,LINK/6,30,,
card,Veltra GameForce RTX 4070 12GB,,LINK/7,500,,
camera,Lumo DSC-W150 Camera with 2 Batteries,,LINK/8,150,,
lamp,Настольная ЛАМПА Луч,,LINK/9,15,,
pot,電気ケトル 白,,LINK/10,35,,
`)
	finds(t, "retailer="+shop.ID, "xm5", "xm4", "case", "torch", "trivet", "privet", "card", "camera", "lamp", "pot")
	for name, want := range map[string]string{
		"headphones SONIQUE": "xm4 xm5", "headphone": "xm4 xm5", "head phones": "xm4 xm5", "wirelessheadphones": "xm4 xm5", "headph": "xm4 xm5",
		"hedphones": "xm4 xm5", "soniqeu wireles": "xm4 xm5", "haedphonnes": "",
		"wh1000xm5": "case xm5", "wh 1000xm5": "case xm5", "xm5 wireless": "xm5", "WH-1000XM4": "xm4", "wh-1000": "case xm4 xm5", "wh-1000xm6": "",
		"creme brulee": "torch", "FLAMÉE": "torch", "the torch": "torch", "trivet": "trivet", "privet iron": "trivet",
		"rtx4070": "card", "12 gb veltra": "card", "rtx 4071": "", "dscw150": "camera", "dsc w150": "camera", "battery": "camera",
		"лампа": "lamp", "настолная": "lamp", "ケトル": "pot", barcode[1:]: "xm5", "xylophone": "", "vermilion headphones": "xm5",
	} {
		assert.ElementsMatch(t, strings.Fields(want), skus(t, "limit=1&retailer="+shop.ID+"&name="+url.QueryEscape(name)), name)
	}
	assert.Equal(t, []string{"xm5", "case"}, skus(t, "name=sonique+wh-1000xm5&retailer="+shop.ID), "the thing itself comes before its accessories")
	assert.Contains(t, shared.Run(t, "search", "creme", "brulee", "--retailer", shop.ID), "Crème Brûlée Torch")
}

func TestFiltersMeetInOneOfferAndFollowItsChanges(t *testing.T) {
	t.Parallel()
	cheap, dear, barcode := shared.Shop(t, "US"), shared.Shop(t, "US"), rig.Barcode()
	const header = "id,title,brand,product_type,link,price,availability,gtin\n"
	cheap.Push(header + "c,Quorra Mandolin,Quorra & Co.,Music > String Instruments,LINK/m,80.00,out of stock," + barcode + "\n")
	dear.Push(header + "d,Quorra Mandolin,,,LINK/m,100.00,in stock," + barcode + "\n" + "e,Pelmet Ocarina,,,LINK/o,7.00,in stock,\n")
	finds(t, "name=quorra&min_price=100&max_price=100.00", "d")
	for query, want := range map[string]string{
		"": "d", "sort=price": "c", "max_price=90": "c", "max_price=90&availability=in_stock": "", "min_price=85&max_price=95": "",
		"availability=out_of_stock&retailer=" + dear.ID: "", "brand=QUORRA+and+co&retailer=" + dear.ID: "d", "brand=quorr": "",
		"category=string+instruments": "d", "category=Music+>+String+Instruments": "d", "category=string": "",
	} {
		assert.ElementsMatch(t, strings.Fields(want), skus(t, "name=quorra&"+query), query)
	}

	cheap.Push(header + "c,Quorra Mandolin,Quorra & Co.,Music,LINK/m,70.00,in stock," + barcode + "\n")
	finds(t, "name=quorra&max_price=75&availability=in_stock", "c")
	assert.Equal(t, 12.5, rig.Call[search.Page](t, shared, "GET /products?name=quorra&sort=drop", nil).Data[0].DropPercent)

	dear.Push(header + "d,Quorra Mandolin,,,LINK/m,100.00,in stock," + barcode + "\n" + "e,Pelmet Flageolet,,,LINK/o,7.00,in stock,\n")
	finds(t, "name=flageolet", "e")
	finds(t, "name=ocarina")

	merge := fmt.Sprintf("POST /admin/products/%d/merge", dear.Compare(t, "o").Product.ID)
	rig.Call[any](t, shared, merge, api.Destination{ProductID: fmt.Sprint(dear.Compare(t, "m").Product.ID)})
	finds(t, "name=quorra+flageolet&max_price=10", "e")
	finds(t, "sort=price&retailer="+dear.ID, "e")
}

func TestPagesNeitherSkipNorRepeatInAnyOrder(t *testing.T) {
	t.Parallel()
	type row struct {
		sku           string
		before, price int
	}
	home, abroad, random := shared.Shop(t, "US"), shared.Shop(t, "JP"), rand.New(rand.NewPCG(1, 2))
	rows := make([]row, 600)
	first, second := "id,title,brand,link,price\n", "id,title,brand,link,price\n"
	for i := range rows {
		rows[i] = row{sku: fmt.Sprint(i), before: 20 + 2*random.IntN(10), price: 20 + 2*random.IntN(5)}
		line := fmt.Sprintf("%d,Grommet G%d%s,Eyelet%d,LINK/%d,", i, 1000+i, strings.Repeat(" brass", i%3), i%50/49, i)
		first, second = first+line+fmt.Sprintln(rows[i].before), second+line+fmt.Sprintln(rows[i].price)
	}
	home.Push(first)
	home.Push(second)
	abroad.Push("id,title,link,price\nyen,Grommet Press,LINK/y,2300 JPY\n")
	column := func(rows []row, value func(row) int) (values []int) {
		for _, r := range rows {
			values = append(values, value(r))
		}
		return values
	}
	where := func(wanted func(row) bool) []row {
		return slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !wanted(r) })
	}
	rare := where(func(r row) bool { return slices.Index(rows, r)%50 == 49 })
	price := func(r row) int { return r.price }
	fall := func(r row) int { return -max(0, 1_000_000*(r.before-r.price)/r.before) }
	for _, c := range []struct {
		query string
		want  []row
		key   func(row) int
	}{
		{"limit=41&retailer=" + home.ID, rows, nil},
		{"limit=41&name=grommet&retailer=" + home.ID, rows, nil},
		{"limit=41&sort=price&retailer=" + home.ID, rows, price},
		{"limit=41&sort=drop&retailer=" + home.ID, rows, fall},
		{"limit=41&name=grommet&min_price=22&max_price=24", where(func(r row) bool { return r.price == 22 || r.price == 24 }), nil},
		// These are too rare, or sort too late, to be met by walking.
		{"limit=5&sort=price&brand=eyelet1", rare, price},
		{"limit=41&sort=drop&brand=eyelet1", rare, fall},
		{"limit=41&brand=eyelet1", rare, nil},
		{"limit=41&name=eyelet1", rare, nil},
		{"limit=41&sort=drop&min_price=28&max_price=28", where(func(r row) bool { return r.price == 28 }), fall},
	} {
		rig.Eventually(t, func(t *assert.CollectT) {
			var found []row
			for _, sku := range skus(t, c.query) {
				found = append(found, rows[slices.IndexFunc(rows, func(r row) bool { return r.sku == sku })])
			}
			assert.ElementsMatch(t, c.want, found, c.query)
			assert.True(t, c.key == nil || slices.IsSorted(column(found, c.key)), c.query)
		})
	}

	const byPrice = "name=grommet&sort=price&limit=47"
	rig.Eventually(t, func(t *assert.CollectT) {
		assert.Equal(t, len(rows), slices.Index(skus(t, byPrice), "yen"), "with no rate, it is listed apart")
	})
	shared.Run(t, "rate", "set", "USD", "JPY", "100")
	cheaper := slices.IndexFunc(slices.SortedFunc(slices.Values(rows), func(a, b row) int { return cmp.Compare(a.price, b.price) }), func(r row) bool { return r.price > 23 })
	assert.Equal(t, cheaper, slices.Index(skus(t, byPrice), "yen"))
	assert.Equal(t, []string{"yen"}, skus(t, "name=grommet&min_price=23&max_price=23"))

	cursor := rig.Call[search.Page](t, shared, "GET /products?"+byPrice, nil).NextCursor
	assert.Contains(t, local(shared)(t, "GET /products?name=grommet&cursor="+*cursor, "", asAdmin()...).body, "cursor: ")
}
