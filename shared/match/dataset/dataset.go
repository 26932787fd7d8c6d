// Package dataset reads the files that matching is trained on and judged by, and scores the results.
package dataset

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"lowtide/shared/match"
)

// Pair is two listings and, if the file says so, whether they are one product.
type Pair struct {
	Left, Right    match.Listing
	Labelled, Same bool
}

// Offer is a listing and, if the file says so, the name of its true product.
type Offer struct {
	SKU     string
	Listing match.Listing
	Cluster string
}

// ReadPairs reads a table with left_title and right_title. It may also have label, and brand, mpn,
// gtin, price, currency, category and description for either side.
func ReadPairs(path string) ([]Pair, error) {
	var pairs []Pair
	err := readTable(path, []string{"left_title", "right_title"}, func(r *row) (err error) {
		var p Pair
		if p.Left, err = r.listing("left_"); err != nil {
			return err
		}
		if p.Right, err = r.listing("right_"); err != nil {
			return err
		}
		switch label := strings.TrimSuffix(r.cell("label"), ".0"); label {
		case "":
		case "0", "1":
			p.Labelled, p.Same = true, label == "1"
		default:
			return fmt.Errorf("label %.20q must be 1 for the same product, or 0", label)
		}
		pairs = append(pairs, p)
		return nil
	})
	return pairs, err
}

// ReadOffers reads a table with retailer, sku and title. It may also have cluster, and the other
// columns that ReadPairs takes for a side.
func ReadOffers(path string) ([]Offer, error) {
	var offers []Offer
	err := readTable(path, []string{"retailer", "sku", "title"}, func(r *row) (err error) {
		o := Offer{SKU: r.cell("sku"), Cluster: r.cell("cluster")}
		if o.Listing, err = r.listing(""); err != nil {
			return err
		}
		if o.Listing.Retailer = r.cell("retailer"); o.Listing.Retailer == "" || o.SKU == "" {
			return errors.New("an offer needs both a retailer and a sku")
		}
		offers = append(offers, o)
		return nil
	})
	return offers, err
}

// WritePairs writes labelled pairs as ReadPairs reads them.
func WritePairs(to io.Writer, pairs []Pair) error {
	var header []string
	for _, side := range []string{"left_", "right_"} {
		for _, name := range []string{"title", "brand", "mpn", "gtin", "category", "description", "price", "currency"} {
			header = append(header, side+name)
		}
	}
	rows := [][]string{append(header, "label")}
	for _, p := range pairs {
		label := "0"
		if p.Same {
			label = "1"
		}
		rows = append(rows, slices.Concat(cells(p.Left), cells(p.Right), []string{label}))
	}
	return csv.NewWriter(to).WriteAll(rows)
}

func cells(l match.Listing) []string {
	price := ""
	if l.Price.Known {
		price = l.Currency.Format(l.Price.Minor)
	}
	row := []string{l.Title, l.Brand, l.MPN, l.GTIN, l.Category, l.Description, price, string(l.Currency)}
	for i, cell := range row {
		// A spreadsheet would run a retailer's text as a formula. Matching ignores the apostrophe.
		if strings.IndexAny(cell, "=+-@\t\r") == 0 {
			row[i] = "'" + cell
		}
	}
	return row
}
