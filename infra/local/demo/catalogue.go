package demo

import (
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/cespare/xxhash/v2"

	"lowtide/shared/gtin"
)

// product is invented, as are its brand and its barcode.
type product struct {
	number                            int
	brand, line, kind, variant, model string
	category, barcode                 string
	// worth is its usual price in dollars.
	worth float64
}

var ranges = []struct {
	category, kind, brands, variants string
	worth                            float64
}{
	{"Audio", "Noise-Cancelling Headphones", "Quillon,Sonavel", "Black,Silver", 180},
	{"Audio", "Portable Speaker", "Quillon,Brumley", "Blue,Black", 70},
	{"Audio", "Wireless Earbuds", "Sonavel,Tessary", "White,Black", 110},
	{"Computing", "Laptop", "Tessary,Orvane", "512GB,1TB", 900},
	{"Computing", "Monitor", "Tessary,Lumivex", "27 inch,32 inch", 260},
	{"Computing", "Mechanical Keyboard", "Orvane,Keldric", "Black,White", 90},
	{"Computing", "Portable SSD", "Keldric,Lumivex", "1TB,2TB", 95},
	{"Phones", "Smartphone", "Orvane,Lumivex", "128GB,256GB", 600},
	{"Television", "OLED TV", "Lumivex,Sonavel", "55 inch,65 inch", 1100},
	{"Kitchen", "Glass Kettle", "Norvale,Brumley", "1.2L,1.7L", 42},
	{"Kitchen", "Espresso Machine", "Norvale,Castrell", "Black,Red", 340},
	{"Kitchen", "Air Fryer", "Castrell,Brumley", "4L,6L", 105},
	{"Home", "Cordless Vacuum", "Brumley,Norvale", "Grey,Red", 230},
	{"Home", "Air Purifier", "Castrell,Lumivex", "White,Black", 150},
	{"Tools", "Cordless Drill", "Keldric,Harnwell", "12V,18V", 115},
}

var lines = strings.Fields("Aria Cirrus Drift Ember Fjord Halo Juniper Kestrel Lumen Meridian Nimbus Onyx Pilot Quartz Ridge Solstice Tundra")

const linesPerBrand = 5

func catalogue() []product {
	var products []product
	for r, family := range ranges {
		for b, brand := range strings.Split(family.brands, ",") {
			for l := range linesPerBrand {
				for v, variant := range strings.Split(family.variants, ",") {
					p := product{
						number: len(products), brand: brand, line: lines[(7*r+linesPerBrand*b+l)%len(lines)], kind: family.kind, variant: variant,
						category: family.category, worth: family.worth * (0.6 + 0.2*float64(l)) * (1 + 0.15*float64(v)),
					}
					p.model = fmt.Sprintf("%c%c-%d%c", brand[0], family.kind[0], 1000+int(9000*chance(r, b, l)), 'A'+v)
					p.barcode = gtin.Complete(fmt.Sprintf("40%010d", int(1e10*chance(p.number))))
					products = append(products, p)
				}
			}
		}
	}
	return products
}

// chance is a number from 0 to 1 that depends only on its arguments, so the shops need no memory.
func chance(about ...int) float64 {
	var seed []byte
	for _, n := range about {
		seed = binary.AppendVarint(seed, int64(n))
	}
	return float64(xxhash.Sum64(seed)>>11) / (1 << 53)
}
