package updatebench

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"lowtide/shared/gtin"
	"lowtide/shared/money"
	"lowtide/shared/observation"
	"lowtide/shared/offer"
)

// sellers is how many listings a product has.
const sellers = 3

var (
	syllables = strings.Fields("bra vel tor qui nex sol mar ken dal rio lum ost pan fer gan hul ziv cor ald ume")
	sorts     = strings.Split("Cordless Drill,Espresso Machine,Trail Running Shoes,Wireless Earbuds,Air Purifier,Gaming Monitor,Rain Jacket,Robot Vacuum", ",")
	editions  = strings.Fields("Black White Silver Blue Red Green Grey Pink")
)

// item is one listing, with the price that it ought to have. It has no pointers, so that millions
// of them give the pipeline's garbage collector no work.
type item struct {
	number, shop int
	price        money.Minor
}

func (it item) retailer() string { return fmt.Sprintf("shop-%03d", it.shop) }

func (it item) sku() string { return fmt.Sprintf("SKU-%08d", it.number) }

func (it item) listingID() int64 { return int64(it.number + 1) }

func (it item) productID() int64 { return int64(it.number - it.number%sellers + 1) }

func (it item) barcode() string {
	return gtin.Complete(fmt.Sprintf("40%010d", 1_357_913_579+it.productID()*7))
}

func (it item) link() string { return "https://" + it.retailer() + ".example/products/" + it.sku() }

func (it item) details() offer.Details {
	random := rand.New(rand.NewPCG(uint64(it.productID()), 7))
	brand := word(random.IntN(2000))
	title := fmt.Sprintf("%s %s %c%c-%d %s, %s", brand, word(2000+random.IntN(6000)), 'A'+random.IntN(26), 'A'+random.IntN(26),
		100+random.IntN(9900), sorts[random.IntN(len(sorts))], editions[random.IntN(len(editions))])
	return offer.Details{Title: title, Brand: brand, GTIN: it.barcode()}
}

func word(number int) string {
	text := syllables[number%20] + syllables[number/20%20] + syllables[number/400%20]
	return strings.ToUpper(text[:1]) + text[1:]
}

func (it item) observed(at time.Time) observation.Observation {
	return observation.Observation{
		EventID: fmt.Sprint(it.number, "-", at.UnixMilli()), Retailer: it.retailer(), At: at.Truncate(time.Millisecond), Source: offer.Feed,
		Item: offer.Item{
			SKU: it.sku(), URL: it.link(), Details: it.details(),
			Currency: "USD", Price: money.Some(it.price), Shipping: money.Some(495), Availability: offer.InStock,
		},
	}
}
