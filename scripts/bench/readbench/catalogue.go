package readbench

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"time"

	"lowtide/shared/listing"
	"lowtide/shared/money"
	"lowtide/shared/offer"
)

const (
	retailers, brands, categories, vocabulary = 200, 2000, 300, 20_000
	day                                       = 24 * time.Hour
)

// product is invented. Brands, categories and words are as unevenly used as real ones, and each
// category has its own level of prices.
type product struct {
	offer.Details
	id       int64
	listings []listing.Listing
}

type inventor struct {
	*rand.Rand
	brand, category, word *rand.Zipf
}

func newInventor(seed uint64) *inventor {
	r := rand.New(rand.NewPCG(seed, 1))
	return &inventor{Rand: r, brand: rand.NewZipf(r, 1.1, 5, brands-1), category: rand.NewZipf(r, 1.1, 10, categories-1), word: rand.NewZipf(r, 1.1, 3, vocabulary-1)}
}

// name is a word that can be spoken, and that no other number has.
func name(number uint64) string {
	const consonants, vowels = "bcdfghjklmnprtvz", "aeio"
	var word []byte
	for bits := number * 2_654_435_761 % (1 << 22); len(word) < 7; bits >>= 6 {
		word = append(word, consonants[bits&15], vowels[bits>>4&3])
	}
	return string(word[:7])
}

func shop(number int) string { return fmt.Sprintf("shop-%03d", number) }

func (v *inventor) catalogue(listings int, now time.Time) (products []product) {
	for id := int64(1); id <= int64(listings); {
		category := v.category.Uint64()
		p := product{id: id, Details: offer.Details{
			Brand: name(100_000 + v.brand.Uint64()), Category: name(200_000 + category),
			MPN: fmt.Sprintf("%c%c-%d%c", 'A'+v.IntN(26), 'A'+v.IntN(26), 100+v.IntN(9900), 'A'+v.IntN(26)),
		}}
		title := []string{p.Brand, p.MPN}
		for range 2 + v.IntN(6) {
			title = append(title, name(v.word.Uint64()))
		}
		p.Title = strings.Join(append(title, p.Category), " ")
		usual := 500 * math.Exp(float64(category*37%100)/20+0.6*v.NormFloat64())
		for range 1 + v.IntN(3) {
			p.listings = append(p.listings, v.listing(id, p.id, money.Minor(100+usual*(0.9+0.2*v.Float64())), now))
			id++
		}
		products = append(products, p)
	}
	return products
}

func (v *inventor) listing(id, product int64, price money.Minor, now time.Time) listing.Listing {
	l := listing.Listing{
		ID: id, ProductID: product, Retailer: shop(1 + v.IntN(retailers-1)), SKU: fmt.Sprint("SKU-", id), Version: 1, SeenAt: now, StaleAt: now.Add(2 * day),
		Terms: offer.Terms{Currency: "USD", Price: money.Some(price), Availability: offer.InStock, Condition: offer.New},
		Trail: listing.TrailOf([]listing.Span{{Price: price * money.Minor(80+v.IntN(40)) / 100, Until: now.Add(-time.Duration(v.IntN(60)) * day)}}),
	}
	if v.IntN(10) < 3 {
		l.Retailer = shop(0)
	}
	switch luck := v.IntN(1000); {
	case luck < 2:
		l.Availability = offer.Preorder
	case luck < 100:
		l.Availability = offer.OutOfStock
	}
	return l
}
