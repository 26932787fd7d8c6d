package main

import (
	"context"
	"encoding/csv"
	"fmt"
	"os"
	"strconv"

	"lowtide/infra/local/scratch"
	"lowtide/shared/match"
	"lowtide/shared/match/dataset"
)

type matchPairs struct {
	File    string `arg:"" type:"existingfile" help:"A table with left_title and right_title, and optionally brand, mpn, gtin, price and description for each side."`
	Reasons bool   `help:"Add a column with the reason for each decision."`
}

func (c *matchPairs) Help() string {
	return "Prints CSV: the probability that each pair is one product, and match, review or distinct. With a label column, precision, recall and F1 go to standard error."
}

func (c *matchPairs) Run() error {
	pairs, err := dataset.ReadPairs(c.File)
	if err != nil {
		return err
	}
	width := 2
	if c.Reasons {
		width++
	}
	rows := [][]string{[]string{"score", "decision", "reason"}[:width]}
	var scores dataset.Scores
	labelled := false
	for _, pair := range pairs {
		verdict := match.Judge(match.Prepare(pair.Left), match.Prepare(pair.Right))
		rows = append(rows, []string{strconv.FormatFloat(verdict.Score, 'f', 4, 64), string(verdict.Decision), verdict.Reason}[:width])
		if pair.Labelled {
			labelled = true
			scores.Add(verdict, pair.Same)
		}
	}
	if labelled {
		fmt.Fprint(os.Stderr, &scores)
	}
	return csv.NewWriter(os.Stdout).WriteAll(rows)
}

type matchOffers struct {
	File string `arg:"" type:"existingfile" help:"A table with retailer, sku and title, and optionally brand, mpn, gtin, price, category and description."`
}

func (c *matchOffers) Help() string {
	return "Prints CSV: each offer's retailer, SKU and product. With a cluster column, pairwise precision, recall and F1 go to standard error."
}

func (c *matchOffers) Run(ctx context.Context) error {
	offers, err := dataset.ReadOffers(c.File)
	if err != nil {
		return err
	}
	database, err := scratch.Start(ctx)
	if err != nil {
		return err
	}
	defer database.Stop()
	products, err := database.Group(ctx, offers)
	if err != nil {
		return err
	}
	rows := [][]string{{"retailer", "sku", "product"}}
	for i, o := range offers {
		rows = append(rows, []string{o.Listing.Retailer, o.SKU, strconv.FormatInt(products[i], 10)})
	}
	if accuracy := dataset.Pairwise(offers, products); accuracy != (dataset.Accuracy{}) {
		fmt.Fprintln(os.Stderr, "pairs of offers:", accuracy)
	}
	return csv.NewWriter(os.Stdout).WriteAll(rows)
}
