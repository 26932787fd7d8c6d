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
	*family
	number                               int
	brand, line, variant, model, barcode string
	// worth is its usual price in dollars.
	worth float64
}

type family struct {
	category, kind, brands, variants string
	// varies names the attribute that tells the variants apart.
	varies, picture string
	worth           float64
	blurb           string
}

var families = []family{
	{"Audio > Headphones", "Noise-Cancelling Headphones", "Quillon,Sonavel", "Black,Silver", "color", "headphones", 180, "Over-ear headphones that quieten a train or an office, fold flat, and play for 40 hours on a charge."},
	{"Audio > Speakers", "Portable Speaker", "Quillon,Brumley", "Blue,Black", "color", "speaker", 70, "A waterproof speaker with a woven grille, a carrying loop and a day of music in its battery."},
	{"Audio > Earbuds", "Wireless Earbuds", "Sonavel,Tessary", "White,Black", "color", "earbuds", 110, "Light earbuds with three sizes of tip, and a pocket case that charges them four times over."},
	{"Computing > Laptops", "Laptop", "Tessary,Orvane", "512GB,1TB", "storage", "laptop", 900, "A thin aluminium laptop with a matte screen, a quiet keyboard and a battery that lasts the working day."},
	{"Computing > Monitors", "Monitor", "Tessary,Lumivex", "27 inch,32 inch", "screen", "monitor", 260, "A sharp, evenly lit monitor on a stand that tilts and rises. One cable carries picture and power."},
	{"Computing > Keyboards", "Mechanical Keyboard", "Orvane,Keldric", "Black,White", "color", "keyboard", 90, "A compact keyboard with tactile switches that can be swapped without soldering."},
	{"Computing > Storage", "Portable SSD", "Keldric,Lumivex", "1TB,2TB", "storage", "drive", 95, "A drive the size of a card that survives a fall from a desk, and copies a film in seconds."},
	{"Phones", "Smartphone", "Orvane,Lumivex", "128GB,256GB", "storage", "phone", 600, "An unlocked phone with a bright screen, two cameras and seven years of updates."},
	{"Television", "OLED TV", "Lumivex,Sonavel", "55 inch,65 inch", "screen", "television", 1100, "A television with true blacks, four fast inputs and a frame that is barely there."},
	{"Kitchen > Kettles", "Glass Kettle", "Norvale,Brumley", "1.2L,1.7L", "capacity", "kettle", 42, "A glass kettle that boils a cup in under a minute, and keeps five temperatures for tea."},
	{"Kitchen > Coffee", "Espresso Machine", "Norvale,Castrell", "Black,Red", "color", "espresso", 340, "An espresso machine that is hot in half a minute, with a pressure gauge and a steam wand."},
	{"Kitchen > Fryers", "Air Fryer", "Castrell,Brumley", "4L,6L", "capacity", "fryer", 105, "An air fryer with one dial, and a basket that goes in the dishwasher."},
	{"Home > Cleaning", "Cordless Vacuum", "Brumley,Norvale", "Grey,Red", "color", "vacuum", 230, "A stick vacuum that runs for an hour, stands up by itself and empties with one hand."},
	{"Home > Air", "Air Purifier", "Castrell,Lumivex", "White,Black", "color", "purifier", 150, "A purifier that clears a living room of pollen in twelve minutes, and is quiet enough to sleep beside."},
	{"Tools", "Cordless Drill", "Keldric,Harnwell", "12V,18V", "voltage", "drill", 115, "A brushless drill with two speeds, a metal chuck and a battery that charges in half an hour."},
}

var lines = strings.Fields("Aria Cirrus Drift Ember Fjord Halo Juniper Kestrel Lumen Meridian Nimbus Onyx Pilot Quartz Ridge Solstice Tundra")

const linesPerBrand = 5

func catalogue() []product {
	var products []product
	for r := range families {
		family := &families[r]
		for b, brand := range strings.Split(family.brands, ",") {
			for l := range linesPerBrand {
				for v, variant := range strings.Split(family.variants, ",") {
					p := product{
						number: len(products), brand: brand, line: lines[(7*r+linesPerBrand*b+l)%len(lines)], variant: variant,
						family: family, worth: family.worth * (0.6 + 0.2*float64(l)) * (1 + 0.15*float64(v)),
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
	seed := make([]byte, 0, 64)
	for _, n := range about {
		seed = binary.AppendVarint(seed, int64(n))
	}
	return float64(xxhash.Sum64(seed)>>11) / (1 << 53)
}
