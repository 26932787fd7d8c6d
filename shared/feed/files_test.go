package feed_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"lowtide/shared/feed"
	"lowtide/shared/feed/decode"
)

const clean = "sku;title;price\n007;Käsebrett;1.450 €\nB-2;Sieb;3,50\n"

func encoded(t *testing.T, as encoding.Encoding, text string) string {
	t.Helper()
	out, err := as.NewEncoder().String(text)
	require.NoError(t, err)
	return out
}

func TestAFileAsPeopleSaveItReadsLikeACleanOne(t *testing.T) {
	for name, file := range map[string]string{
		"clean":           clean,
		"tabs":            strings.ReplaceAll(clean, ";", "\t"),
		"pipes":           strings.ReplaceAll(clean, ";", "|"),
		"commas":          "sku, title, price\n007, Käsebrett, 1.450 €\nB-2, Sieb, \"3,50\"",
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"BOM":             "\ufeff" + clean,
		"UTF-16LE":        encoded(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), clean),
		"UTF-16BE":        encoded(t, unicode.UTF16(unicode.BigEndian, unicode.UseBOM), clean),
		"Windows-1252":    encoded(t, charmap.Windows1252, clean),
		"title rows":      "sep=;\n[Draft] Prices, June, all stores\n\n;;\n" + clean + ";;\n\n",
		"German header":   strings.Replace(clean, "sku;title;price", " Art.-Nr. ;BEZEICHNUNG;Preis in €", 1),
		"trailing marks":  strings.Replace(strings.ReplaceAll(clean, "\n", ";\n"), "price;", "price", 1),
		"repeated header": strings.Replace(clean, "B-2", "SKU;Title;Price\nB-2", 1),
		"total row":       clean + "Total;8000000000000026;1.453,50\n",
		"NUL":             strings.Replace(clean, "Sieb", "Si\x00eb", 1),
		"gzip":            gzipped(clean),
		"zip":             zipped("__MACOSX/._a.csv", "x", "README.txt", "x", "export/a.csv", clean),
		"gzip in zip":     zipped("a.csv.gz", gzipped(clean)),
		"zip in gzip":     gzipped(zipped("a.csv", clean)),
	} {
		t.Run(name, func(t *testing.T) {
			rows := read(t, file, in("DE"))
			require.Equal(t, []string{"007 1450.00", "B-2 3.50"}, brief(rows))
			assert.Equal(t, []string{"Käsebrett", "Sieb"}, []string{rows[0].Item.Title, rows[1].Item.Title})
		})
	}
}

func TestTheFirstAccentMayComeLate(t *testing.T) {
	var file strings.Builder
	file.WriteString("sku,title,price,description\n")
	for n := range 10_000 {
		fmt.Fprintf(&file, "%d,Plain,1.00,\n", n)
	}
	file.WriteString("last,Crème,2.00,<meta charset=koi8-r>\n")
	for _, text := range []string{file.String(), encoded(t, charmap.Windows1252, file.String())} {
		assert.Equal(t, "Crème", read(t, text, in("FR"))[10_000].Item.Title)
	}
}

func TestQuotes(t *testing.T) {
	rows := read(t, `sku,title,price
a,14" pan,1
b,"Alba" lamp,"2"
c,"24" screen, black",3
d,"Say ""hi"",
twice",4
e,"Screen 27"","5"
`, in("US"))
	var got []string
	for _, row := range rows {
		got = append(got, fmt.Sprint(row.Number, " ", row.Item.Title, " ", row.Item.Price.Minor))
	}
	assert.Equal(t, []string{`2 14" pan 100`, `3 "Alba" lamp 200`, `4 24" screen, black 300`, `5 Say "hi", twice 400`, `7 Screen 27" 500`}, got)
}

func TestAnUnquotedCommaNeverShortensAPrice(t *testing.T) {
	rows := read(t, "sku,price,brand\na,1,299.00,Acme\nb,1,299.00,\nc,12,50,\nd,5.00,\ne,6.00\n", in("US"))
	assert.Equal(t, []string{"a !too_many_cells", "b !too_many_cells", "c !too_many_cells", "d 5.00", "e 6.00"}, brief(rows))
	assert.Equal(t, []string{"sku", "price", "brand"}, rows[0].Header)
	assert.Equal(t, []string{"a", "1", "299.00", "Acme"}, rows[0].Cells)
}

func TestRefusals(t *testing.T) {
	long := strings.Repeat("x", decode.MaxRecordBytes+1<<17)
	spoiled := []byte(gzipped(clean))
	spoiled[len(spoiled)-6]++
	for code, files := range map[string][]string{
		"empty_file":         {"", " \n\n", "\ufeff", ",,\n,,\n", gzipped(""), zipped(), workbook("")},
		"no_products":        {"sku,price\n", "<rss><channel></channel></rss>", "[]", `{"products":[]}`},
		"no_price_column":    {"sku,cost price,RRP,Price + VAT,Unit price\na,1,2,3,4\n", rss("<g:id>a</g:id>"), `[{"sku":"a"}]`},
		"no_identity_column": {"title,price\na,1\n"},
		"ambiguous_columns":  {"sku,Price,price\na,1,2\n"},
		"several_tables":     {"sku,name,price\na,b,1\nsku,name,cost,price\nc,d,1,2\n"},
		"not_a_catalog":      {"id,override,price\na,CA,1\n"},
		"truncated":          {"sku,price,title\na,1,b\nc,12", "sku,price,title\na,1,\"b\n"},
		"unclosed_quote":     {"sku,title,price\na,\"Big,1\nb,12\" pan,2\n"},
		"malformed_xml":      {rss("<g:id>a</g:id><g:price>1"), rss("<g:id>a</g:id><g:price>1</g:price><item><g:id>b</g:id>")},
		"malformed_json":     {`[{"sku":"a","price":1},]`, `[["a",1]]`},
		"wrong_currency":     {`{"products":[{"sku":"a","price":1}],"currency":"EUR"}`},
		"damaged_archive":    {string(spoiled)},
		"several_files":      {zipped("a.csv", clean, "b.csv", clean)},
		"unsupported_format": {"%PDF-1.7", "\xd0\xcf\x11\xe0", "<!DOCTYPE html><title>Sign in</title>", "s\x00k\x00u\x00", zipped("mimetype", "ods")},
		"row_too_long":       {"sku,price\na," + long, "sku,price\n" + strings.Repeat(",", 20_000), rss("<title>" + long), `[{"sku":"` + long + `"}]`},
		"too_deep":           {strings.Repeat("<x>", 50), rss(strings.Repeat("<x>", 50)), strings.Repeat(`{"a":`, 50), gzipped(gzipped(gzipped(gzipped(clean))))},
		"too_large":          {zipped("a.csv", strings.Repeat("\n", 65<<20))},
	} {
		for at, file := range files {
			t.Run(fmt.Sprint(code, at), func(t *testing.T) { assert.Equal(t, code, refusal(t, file, in("US")).Code) })
		}
	}
}

func TestAFenceOrACommentBeforeATreeIsNamed(t *testing.T) {
	const products = `[{"sku":"a","price":1}]`
	for file, line := range map[string]string{
		"```json\r\n" + products + "\r\n```":      "```json",
		"// exported\n\n// today\n" + products:    "// exported",
		"~~~\n" + rss("<g:id>a</g:id>") + "\n~~~": "~~~",
	} {
		assert.Contains(t, refusal(t, file, in("US")).Message, fmt.Sprintf("a Markdown fence or a comment, %q,", line))
	}
	assert.Len(t, read(t, "# Price list\nsku,price\na,1\n", in("US")), 1)
}

var selfClosing = []string{
	gzipped(clean), zipped("a.csv", clean),
	rss("<g:id>a</g:id><g:price>15</g:price>", "<g:id>b</g:id><g:price><![CDATA[25]]></g:price>"),
	`{"products":[{"sku":"a","price":15},{"sku":"b","price":"25"}]}`,
	"HDR|1|Shop|06/15/2030\n" + rakutenRow("a", "", "15", "") + "TRL|1",
}

func TestAFileCutAnywhereIsRefused(t *testing.T) {
	for _, file := range selfClosing {
		read(t, file, in("DE"))
		for length := range len(file) {
			assert.NotEmpty(t, refusal(t, file[:length], in("DE")).Message)
		}
	}
}

// failing gives the first half of a file, then an error.
type failing struct {
	file string
	err  error
}

func (f failing) ReadAt(p []byte, offset int64) (int, error) {
	n, err := strings.NewReader(f.file[:len(f.file)/2]).ReadAt(p, offset)
	if err != nil {
		err = f.err
	}
	return n, err
}

func TestAStorageFailureIsNotARefusal(t *testing.T) {
	long := "[" + strings.Repeat(`{"sku":"a","price":1},`, 10_000) + "{}]"
	for _, file := range append([]string{clean, long, clean + strings.Repeat("a;b;1\n", 50_000)}, selfClosing...) {
		for _, cause := range []error{errors.New("connection reset"), io.ErrUnexpectedEOF, io.EOF} {
			_, err := feed.Verify(failing{file, cause}, int64(len(file)), in("DE"))
			require.Error(t, err)
			assert.NotErrorAs(t, err, new(*feed.Refusal))
			assert.NotErrorIs(t, err, io.EOF)
		}
	}
}

func TestWorkbook(t *testing.T) {
	text := func(at, text string) string {
		return `<c r="` + at + `" t="inlineStr"><is><t>` + text + `</t></is></c>`
	}
	header := `<row r="3"><c t="s"><v>0</v></c>` + text("B3", "Name") + `<c r="D3" t="s"><v>1</v></c>` + text("E3", "EAN") + text("F3", "Sale price") + text("G3", "Sale ends") + `</row>`
	rows := read(t, workbook(`<row>`+text("A1", "Read me first")+`</row>`, header+
		`<row r="5"><c r="A5" s="3"><v>42</v></c><c r="B5" t="s"><v>2</v></c><c r="C5"/><c r="D5"><f>X5*2</f><v>8.6999999999999993</v></c><c r="E5"><v>4.000000000013E+12</v></c></row>
		<row r="6">`+text("A6", "date")+`<c r="D6" s="1"><v>47615</v></c></row>
		<row r="7">`+text("A7", "percent")+`<c r="D7"><v>9</v></c><c r="F7" s="2"><v>0.2</v></c></row>
		<row r="8">`+text("A8", "euros")+`<c r="D8" s="4"><v>9</v></c></row>
		<row r="9">`+text("A9", "sale")+`<c r="D9"><v>9</v></c><c r="F9"><v>7</v></c><c r="G9" s="1"><v>47664</v></c></row>
		<row r="10">`+text("A10", "unrounded")+`<c r="D10"><v>1.226</v></c></row>`, header), in("GB"))
	assert.Equal(t, []string{
		"000042 8.70 ?sheet_not_read", "date !invalid_price", "percent !invalid_price", "euros !wrong_currency",
		"sale 7.00 9.00@2030-07-01T00:00", "unrounded !invalid_price",
	}, brief(rows))
	assert.Equal(t, []any{5, "Oak tray", "04000000000013"}, []any{rows[0].Number, rows[0].Item.Title, rows[0].Item.GTIN})
}
