package feed

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"lowtide/shared/feed/decode"
)

// rakutenHeader names the fields of Rakuten's product catalog, which has no header of its own.
var rakutenHeader = splitNames(`network_id title sku category subcategory url image_url buy_url short_description description discount
	discount_type sale_price retail_price sale_start sale_end brand shipping keywords mpn manufacturer shipping_information availability upc
	class currency m1 pixel attribute_1 attribute_2 attribute_3 attribute_4 attribute_5 attribute_6 attribute_7 attribute_8 attribute_9
	attribute_10`)

var rakuten = format{
	name:  "Rakuten",
	names: names{price: "retailprice", link: "url buyurl", change: "modification"},
	adjust: func(e *entry, _ *source) {
		e.withdrawn = strings.EqualFold(e.text(change), "D")
		for _, date := range [...]field{saleStart, saleEnd} {
			// The month comes first in every country.
			if text := e.text(date); len(text) >= 10 && text[2] == '/' && text[5] == '/' {
				e.set(date, text[6:10]+"/"+text[:5]+text[10:])
			}
		}
	},
}

// asRakuten gives a table its header, with the further field of a delta file if its rows have one.
func asRakuten(found *decode.Table) {
	found.Header, found.Reader = rakutenHeader, &counted{records: found.Reader}
	if extra := found.Width - len(rakutenHeader); extra > 0 {
		found.Header = slices.Concat(rakutenHeader, []string{"modification"}, make([]string, extra-1))
	}
	found.Width = len(found.Header)
}

// isChange reports whether a delta file's field says insert, update or delete.
func isChange(text string) bool { return len(text) == 1 && strings.ContainsAny(text, "IUDiud") }

func isRakutenHeader(cells []string) bool {
	return len(cells) >= 3 && strings.EqualFold(strings.TrimSpace(cells[0]), "HDR")
}

// counted passes on the records before a TRL line, and holds them to the count that it gives.
type counted struct {
	records decode.Reader
	count   int
}

func (c *counted) Next() (*decode.Record, error) {
	record, err := c.nextFilled()
	if errors.Is(err, io.EOF) {
		return nil, decode.CutShort("without the TRL line that counts its products")
	} else if err != nil {
		return nil, err
	}
	if !strings.EqualFold(strings.TrimSpace(record.Cells[0]), "TRL") {
		c.count++
		return record, nil
	}
	promised := strings.TrimSpace(strings.Join(record.Cells[1:], ""))
	if count, err := strconv.Atoi(promised); err != nil || count != c.count {
		return nil, decode.Refuse("count_mismatch", "the TRL trailer gives a count of %.20q products, but the file holds %d; export it again", promised, c.count)
	}
	if record, err = c.nextFilled(); err == nil {
		return nil, decode.Refuse("count_mismatch", "row %d comes after the TRL trailer and is not in its count; send one catalog a file", record.Number)
	}
	return nil, err
}

func (c *counted) nextFilled() (*decode.Record, error) {
	for {
		if record, err := c.records.Next(); err != nil || !record.IsBlank() {
			return record, err
		}
	}
}
