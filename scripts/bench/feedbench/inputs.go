package feedbench

import (
	"bufio"
	"context"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"

	"lowtide/shared/gtin"
)

// input is a generated Google Merchant feed, and the bare pass that reading it is compared with.
type input struct {
	name string
	rows int
	// row takes the SKU's number, title, price, sale price, availability and barcode.
	head, row, tail string

	bareName string
	bare     func(file io.ReaderAt, size int64) error
	// share is the least part of the bare pass's speed that reading must reach.
	share float64
}

var csvInput = input{
	name: "CSV", rows: 10_000_000,
	head: "id,title,description,link,image_link,price,sale_price,availability,condition,brand,gtin\n",
	row: `SKU-%08[1]d,%[2]s,"%[2]s, boxed, with a two-year guarantee",https://shop.example/p/%[1]d,https://shop.example/i/%[1]d.jpg,` +
		"%[3]s,%[4]s,%[5]s,new,Northfold,%[6]s\n",
	bareName: "encoding/csv", share: 0.25,
	bare: func(file io.ReaderAt, size int64) error {
		reader := csv.NewReader(buffered(file, size))
		return drain(reader.Read)
	},
}

var xmlInput = input{
	name: "XML", rows: 3_500_000,
	head: `<?xml version="1.0" encoding="UTF-8"?>` + "\n" + `<rss version="2.0" xmlns:g="http://base.google.com/ns/1.0"><channel>` + "\n",
	row: `<item>
  <g:id>SKU-%08[1]d</g:id>
  <title>%[2]s</title>
  <description>%[2]s, boxed &amp; with a two-year guarantee</description>
  <link>https://shop.example/p/%[1]d</link>
  <g:image_link>https://shop.example/i/%[1]d.jpg</g:image_link>
  <g:price>%[3]s</g:price>
  <g:sale_price>%[4]s</g:sale_price>
  <g:availability>%[5]s</g:availability>
  <g:condition>new</g:condition>
  <g:brand>Northfold</g:brand>
  <g:gtin>%[6]s</g:gtin>
  <g:shipping><g:country>US</g:country><g:price>4.95 USD</g:price></g:shipping>
</item>
`,
	tail:     "</channel></rss>\n",
	bareName: "encoding/xml tokens", share: 0.8,
	bare: func(file io.ReaderAt, size int64) error { return drain(xml.NewDecoder(buffered(file, size)).Token) },
}

func buffered(file io.ReaderAt, size int64) io.Reader {
	return bufio.NewReaderSize(io.NewSectionReader(file, 0, size), 1<<20)
}

func drain[T any](next func() (T, error)) error {
	for {
		if _, err := next(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

var things = []string{"Steel Kettle 1.7 L", "Trail Running Shoe", "Wireless Keyboard", "Oak Side Table", "Café Milk Jug", "Cordless Drill 18 V", "Wool Blanket"}

// write returns the size of the feed. One product in five is on sale, and one in ten sold out.
func (in input) write(ctx context.Context, file *os.File, rows, extraCents int) (int64, error) {
	out := bufio.NewWriterSize(file, 1<<20)
	_, _ = out.WriteString(in.head) // Flush reports any failure
	for n := 0; n < rows && ctx.Err() == nil; n++ {
		cents := 500 + n*7919%200_000 + extraCents
		sale, availability := "", "in_stock"
		if n%5 == 0 {
			sale = dollars(cents * 4 / 5)
		}
		if n%10 == 3 {
			availability = "out_of_stock"
		}
		fmt.Fprintf(out, in.row, n, things[n%len(things)]+" Model "+strconv.Itoa(n%9973), dollars(cents), sale, availability, barcode(n))
	}
	_, _ = out.WriteString(in.tail)
	if err := errors.Join(out.Flush(), ctx.Err()); err != nil {
		return 0, err
	}
	return file.Seek(0, io.SeekCurrent)
}

func dollars(cents int) string { return fmt.Sprintf("%d.%02d USD", cents/100, cents%100) }

// barcode is an EAN-13 in the range that GS1 keeps for examples.
func barcode(n int) string { return gtin.Complete(strconv.Itoa(952_000_000_000 + n)) }
