package matchbench

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"lowtide/shared/match"
	"lowtide/shared/match/dataset"
	"lowtide/shared/money"
)

// An invented catalogue of families that differ in capacity and colour, so that each product has
// look-alikes. Brands and series names repeat, more so as it grows. Half the families have model
// numbers, and none has barcodes, which would make the work easy.
const variantsPerFamily = 4

var (
	syllables = strings.Fields("bra vel tor qui nex sol mar ken dal rio lum ost pan fer gan hul ziv cor ald ume")
	sorts     = strings.Fields("Tablet Smartphone Laptop Camera Smartwatch Projector Console Router Speaker Drone")
	colours   = strings.Fields("Black White Silver Blue Red Green Grey Pink")
	praise    = []string{"Wireless", "Portable", "Bluetooth", "Waterproof", "Genuine", "Official"}
)

func word(number int) string {
	text := syllables[number%20] + syllables[number/20%20] + syllables[number/400%20]
	return strings.ToUpper(text[:1]) + text[1:]
}

// offerOf returns a product as one of two shops writes it.
func offerOf(product, shop int) dataset.Offer {
	family, variant := product/variantsPerFamily, product%variantsPerFamily
	random := rand.New(rand.NewPCG(uint64(family), 7))
	brand, sort := word(random.IntN(2000)), sorts[random.IntN(len(sorts))]
	name := fmt.Sprintf("%s %s %d", word(2000+random.IntN(3000)), word(5000+random.IntN(3000)), 2+random.IntN(30))
	code := ""
	if family%2 == 0 {
		code = fmt.Sprintf("%c%c-%d%c%d", 'A'+random.IntN(26), 'A'+random.IntN(26), 1000+random.IntN(9000), 'A'+random.IntN(26), variant)
	}
	capacity, colour := 64<<(variant/2+random.IntN(3)), colours[(random.IntN(len(colours))+variant%2)%len(colours)]
	l := match.Listing{Retailer: "shop-" + strconv.Itoa(shop), Currency: "USD", Price: money.Some(money.Minor(5000 + random.IntN(90000) + 300*shop))}
	if shop == 0 {
		l.Brand, l.Title = brand, fmt.Sprintf("%s %s %s %s %dGB %s", brand, name, code, sort, capacity, colour)
	} else {
		l.Title = fmt.Sprintf("%s %s %s %s (%d GB, %s) %s", strings.ToUpper(brand), name, praise[random.IntN(len(praise))], sort, capacity, colour, strings.ReplaceAll(code, "-", ""))
	}
	l.Description = fmt.Sprintf("The %s from %s is light, starts at once and comes with a guarantee of two years.", sort, brand)
	return dataset.Offer{SKU: strconv.Itoa(product), Listing: l}
}
