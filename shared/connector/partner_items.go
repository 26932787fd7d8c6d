package connector

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"lowtide/shared/feed"
	"lowtide/shared/money"
	"lowtide/shared/source"
)

// readItems hands the offers to the feed reader under Lowtide's own names, so that prices, words for
// stock, barcodes and links mean the same in an API as in a file.
func (p *partner) readItems(page *source.Page, items []gjson.Result) error {
	rows := make([]map[string]any, len(items))
	for i, item := range items {
		rows[i] = p.row(item)
	}
	file, err := json.Marshal(rows)
	if err != nil {
		return err
	}
	for row, err := range feed.Read(bytes.NewReader(file), int64(len(file)), feed.Options{Retailer: p.shop, Now: page.AskedAt}) {
		switch {
		case err != nil:
			return fmt.Errorf("the offers cannot be read; check partner.fields: %s", p.redact(err.Error()))
		case row.Rejected != nil:
			page.Problems = append(page.Problems, p.redact(cmp.Or(row.Item.SKU, row.Item.URL, "an item")+": "+row.Rejected.Message))
		default:
			page.Items = append(page.Items, row.Item)
		}
	}
	return nil
}

func (p *partner) row(item gjson.Result) map[string]any {
	row := make(map[string]any, len(p.Fields))
	for field, path := range p.Fields {
		value := item.Get(path)
		meaning, translated := p.Values[field][value.String()]
		switch isAmount := field == "price" || field == "sale_price" || field == "shipping"; {
		case translated:
			row[field] = meaning
		case isAmount && p.MinorUnits && value.String() != "":
			row[field] = p.major(value.String(), item.Get(p.Fields["currency"]).String())
		case value.Type == gjson.Number:
			row[field] = json.Number(value.Raw)
		default:
			row[field] = value.String()
		}
	}
	return row
}

// major turns minor units into an amount. Anything but a whole number becomes text that is no price.
func (p *partner) major(minor, code string) any {
	currency, err := money.ParseCurrency(code)
	if err != nil {
		currency = p.shop.Currency()
	}
	amount, err := strconv.ParseInt(minor, 10, 56)
	if err != nil {
		return "not whole minor units (" + strings.ReplaceAll(minor, ".", " point ") + ")"
	}
	return json.Number(currency.Format(money.Minor(amount)))
}
