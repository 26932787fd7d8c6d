// Package match decides which listings sell the same product.
package match

import (
	"hash/fnv"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"lowtide/shared/gtin"
	"lowtide/shared/money"
	"lowtide/shared/offer"
)

// Listing is what matching knows of one listing.
type Listing struct {
	Retailer string
	offer.Details
	Price    money.Maybe
	Currency money.Currency
}

// Candidate is a stored listing that shares a key with the one to resolve.
type Candidate struct {
	ProductID int64
	Listing   Listing
}

// Outcome says where a listing belongs. With a ProductID of 0 it founds a new product.
type Outcome struct {
	ProductID  int64
	Confidence float64
	Reason     string
}

// Keys returns the hashes under which a listing is stored and its candidates are found.
func Keys(l Listing) []int64 {
	names := modelNumbers(l)
	if gtin.Identifies(l.GTIN) {
		names = append(names, "gtin:"+l.GTIN)
	}
	keys := make([]int64, len(names))
	for i, name := range names {
		hash := fnv.New64a()
		hash.Write([]byte(name))
		keys[i] = int64(hash.Sum64())
	}
	return keys
}

// Resolve picks the product of a listing among its candidates.
func Resolve(l Listing, candidates []Candidate) Outcome {
	for _, c := range candidates {
		if gtin.Identifies(l.GTIN) && c.Listing.GTIN == l.GTIN {
			return Outcome{c.ProductID, 1, "same barcode " + l.GTIN}
		}
	}
	for _, c := range candidates {
		sameShop := func(o Candidate) bool { return o.ProductID == c.ProductID && o.Listing.Retailer == l.Retailer }
		if slices.ContainsFunc(candidates, sameShop) || maker(l) != maker(c.Listing) ||
			gtin.Identifies(l.GTIN) && gtin.Identifies(c.Listing.GTIN) {
			continue
		}
		for _, model := range modelNumbers(l) {
			if slices.Contains(modelNumbers(c.Listing), model) {
				return Outcome{c.ProductID, 0.95, "same brand and model number " + strings.ToUpper(model)}
			}
		}
	}
	return Outcome{Confidence: 1, Reason: "no other listing has its barcode or model number"}
}

var modelShape = regexp.MustCompile(`[a-z]\d|^\d{5,}$`)

func words(text string) []string {
	return strings.FieldsFunc(strings.ReplaceAll(strings.ToLower(text), "-", ""), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '/'
	})
}

func maker(l Listing) string { return append(words(l.Brand+" "+l.Title), "")[0] }

// modelNumbers returns the part number, or else the title's last word that looks like one.
func modelNumbers(l Listing) []string {
	if mpn := strings.Join(words(l.MPN), ""); len(mpn) >= 4 {
		return []string{mpn}
	}
	for _, word := range slices.Backward(words(l.Title)) {
		if modelShape.MatchString(word) && len(word) >= 4 {
			return []string{strings.ReplaceAll(word, "/", "")}
		}
	}
	return nil
}
