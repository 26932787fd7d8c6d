package match_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"lowtide/shared/match"
)

func candidate(product int64, retailer, title, gtin string) match.Candidate {
	return match.Candidate{ProductID: product, Profile: match.Prepare(listing(retailer, title, gtin))}
}

func TestResolve(t *testing.T) {
	const headphones = "Sony WH-1000XM5 Headphones"
	for name, c := range map[string]struct {
		arriving        match.Listing
		known           []match.Candidate
		joins, doubting int64
	}{
		"the variant that fits": {listing("c", headphones+" Silver", ""),
			[]match.Candidate{candidate(1, "a", headphones+" Black", ""), candidate(2, "a", headphones+" Silver", "")}, 2, 0},
		"a title that fits two variants": {listing("c", headphones, ""),
			[]match.Candidate{candidate(1, "a", headphones+" Black", ""), candidate(2, "b", headphones+" Black Bundle", ""), candidate(3, "a", headphones+" Silver", "")}, 0, -1},
		"no bridge between colours": {listing("c", headphones+" Silver", ""),
			[]match.Candidate{candidate(1, "a", headphones, ""), candidate(1, "b", headphones+" Black", "")}, 0, 1},
		"a shop's own second listing": {listing("a", headphones, ""), []match.Candidate{candidate(1, "a", headphones, "")}, 0, 0},
		"a shop's refurbished one":    {listing("a", headphones+" (Refurbished)", ""), []match.Candidate{candidate(1, "a", headphones, "")}, 1, 0},
		"a barcode before a title": {listing("c", headphones, barcode),
			[]match.Candidate{candidate(1, "a", headphones, ""), candidate(2, "b", "Sony Kopfhörer", barcode)}, 2, 0},
		"a contested barcode": {listing("d", "Fizz Cola", barcode),
			[]match.Candidate{candidate(1, "a", "Fizz Cola 1.5l", barcode), candidate(2, "b", "Fizz Cola 330ml", barcode), candidate(2, "c", "Cola by Fizz, 330 ml", barcode)}, 2, 0},
	} {
		t.Run(name, func(t *testing.T) {
			outcome := match.Prepare(c.arriving).Resolve(c.known)
			assert.Equal(t, c.joins, outcome.ProductID, outcome.Reason)
			if c.doubting < 0 {
				assert.NotZero(t, outcome.Doubted, outcome.Reason)
			} else {
				assert.Equal(t, c.doubting, outcome.Doubted, outcome.Reason)
			}
		})
	}
}
