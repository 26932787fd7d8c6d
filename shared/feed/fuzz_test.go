package feed_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"lowtide/shared/feed"
)

// requireSound holds any file to what callers rely on.
func requireSound(t *testing.T, file string) {
	opts := in("US")
	summary, refused := verify(file, opts)
	rows, err := collect(file, opts)
	if refused != nil {
		require.ErrorAs(t, refused, new(*feed.Refusal))
		require.ErrorAs(t, err, new(*feed.Refusal))
		requireText(t, refused.Error())
		return
	}
	require.NoError(t, err)
	require.Len(t, rows, summary.Rows)
	last := 0
	for _, row := range rows {
		require.Greater(t, row.Number, last)
		last = row.Number
		requireText(t, fmt.Sprint(row, row.Rejected))
		if row.Rejected == nil {
			require.Nil(t, row.Item.Check(opts.Retailer))
		}
	}
}

func requireText(t *testing.T, text string) {
	require.True(t, utf8.ValidString(text) && !strings.Contains(text, "\x00"), "%q", text)
}

func FuzzRead(f *testing.F) {
	for _, c := range formatCases {
		f.Add(c.file)
	}
	for _, file := range selfClosing {
		f.Add(file)
	}
	f.Add("Type,SKU,Regular price,Sale price,Sale ends,Parent,Shipping\nvariation,é,\"1,5\",1,1/2/2031,\xff,US::a:1\n")
	f.Add(`[{"sku":"\u0000\ud800","price":"1","` + "\xff" + `":1}]`)
	f.Fuzz(requireSound)
}

func FuzzSheet(f *testing.F) {
	f.Add(`<row r="2"><c r="A2" s="3"><v>7</v></c><c s="4"><v>1E2</v></c></row><row><c t="s"><v>2</v></c><c s="1"><v>5</v></c></row>`)
	f.Add(`</row><c><v>1</v></c></c></row><row r="1"><c><v>1</v></c></row>`)
	f.Fuzz(func(t *testing.T, rows string) {
		requireSound(t, workbook(`<row><c t="s"><v>0</v></c><c t="s"><v>1</v></c></row>`+rows))
	})
}
