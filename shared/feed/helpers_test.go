package feed_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"lowtide/shared/feed"
	"lowtide/shared/retailer"
)

var now = time.Date(2030, 6, 15, 12, 0, 0, 0, time.UTC)

func in(country string, currencies ...string) feed.Options {
	shop, err := retailer.New("shop", country, currencies, "https://shop.example")
	if err != nil {
		panic(err)
	}
	return feed.Options{Retailer: shop, Now: now}
}

func collect(file string, opts feed.Options) (rows []feed.Row, err error) {
	for row, err := range feed.Read(strings.NewReader(file), int64(len(file)), opts) {
		if err != nil {
			return rows, err
		}
		rows = append(rows, *row)
	}
	return rows, nil
}

func verify(file string, opts feed.Options) (feed.Summary, error) {
	return feed.Verify(strings.NewReader(file), int64(len(file)), opts)
}

// read returns a file's rows, and holds Verify to agreeing with Read.
func read(t *testing.T, file string, opts feed.Options) []feed.Row {
	t.Helper()
	rows, err := collect(file, opts)
	require.NoError(t, err)
	summary, err := verify(file, opts)
	require.NoError(t, err)
	require.Len(t, rows, summary.Rows)
	return rows
}

// refusal returns why a file is refused, which Verify and Read must agree on.
func refusal(t *testing.T, file string, opts feed.Options) *feed.Refusal {
	t.Helper()
	var verified, read *feed.Refusal
	_, err := verify(file, opts)
	require.ErrorAs(t, err, &verified)
	_, err = collect(file, opts)
	require.ErrorAs(t, err, &read)
	require.Equal(t, verified, read)
	return read
}

// brief writes each row as "SKU price [availability] [+shipping] [?warning]", or "SKU !rejection".
func brief(rows []feed.Row) []string {
	var lines []string
	for _, row := range rows {
		item := row.Item
		parts := []string{item.SKU}
		if row.Rejected != nil {
			parts = append(parts, "!"+row.Rejected.Code)
		}
		if item.Price.Known {
			parts = append(parts, item.Currency.Format(item.Price.Minor))
		}
		parts = append(parts, string(item.Availability))
		if item.Shipping.Known {
			parts = append(parts, "+"+item.Currency.Format(item.Shipping.Minor))
		}
		for _, later := range item.Upcoming {
			parts = append(parts, item.Currency.Format(later.Price)+"@"+later.From.UTC().Format("2006-01-02T15:04"))
		}
		for _, warning := range row.Warnings {
			parts = append(parts, "?"+warning.Code)
		}
		lines = append(lines, strings.Join(strings.Fields(strings.Join(parts, " ")), " "))
	}
	return lines
}

func gzipped(content string) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write([]byte(content))
	_ = writer.Close()
	return packed.String()
}

// zipped takes names and contents in turn.
func zipped(members ...string) string {
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	for at := 0; at < len(members); at += 2 {
		member, _ := writer.Create(members[at])
		_, _ = member.Write([]byte(members[at+1]))
	}
	_ = writer.Close()
	return packed.String()
}

// workbook has the shared strings SKU, Price and "Oak tray", and the styles 1 (a date), 2 (a
// percentage), 3 (six digits) and 4 (euros).
func workbook(sheets ...string) string {
	var names, targets string
	var members []string
	for at, rows := range sheets {
		names += fmt.Sprintf(`<sheet name="Sheet %[1]d" r:id="s%[1]d"/>`, at+1)
		targets += fmt.Sprintf(`<Relationship Id="s%[1]d" Type="x/worksheet" Target="/xl/worksheets/%[1]d.xml"/>`, at+1)
		members = append(members, fmt.Sprintf("xl/worksheets/%d.xml", at+1), "<worksheet><sheetData>"+rows+"</sheetData></worksheet>")
	}
	return zipped(append(members,
		"xl/workbook.xml", "<workbook><sheets>"+names+"</sheets></workbook>",
		"xl/_rels/workbook.xml.rels", "<Relationships>"+targets+
			`<Relationship Id="a" Type="x/sharedStrings" Target="sharedStrings.xml"/><Relationship Id="b" Type="x/styles" Target="styles.xml"/></Relationships>`,
		"xl/sharedStrings.xml", `<sst><si><t>SKU</t></si><si><t>Price</t></si><si><r><t>Oak </t></r><r><t>tray</t></r><rPh><t>oku</t></rPh></si></sst>`,
		"xl/styles.xml", `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="000000"/><numFmt numFmtId="165" formatCode="#,##0.00\ [$€-407];[Red]-0"/></numFmts>
			<cellStyleXfs><xf numFmtId="9"/></cellStyleXfs>
			<cellXfs><xf numFmtId="0"/><xf numFmtId="16"/><xf numFmtId="9"/><xf numFmtId="164"/><xf numFmtId="165"/></cellXfs></styleSheet>`,
	)...)
}

func rss(items ...string) string {
	return `<?xml version="1.0"?><rss xmlns:g="http://base.google.com/ns/1.0"><channel><title>Shop</title><link>https://shop.example</link><item>` +
		strings.Join(items, "</item><item>") + "</item></channel></rss>"
}
