package main

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"lowtide/shared/page"
)

func checkOf(t *testing.T, content string) *pageCheck {
	t.Helper()
	path := filepath.Join(t.TempDir(), "page.html")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return &pageCheck{File: path, URL: "https://shop.example/lamp"}
}

func gzipped(t *testing.T, content string) string {
	t.Helper()
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err := writer.Write([]byte(content))
	require.NoError(t, err)
	require.NoError(t, writer.Close())
	return packed.String()
}

func TestASavedPageReadsTheSameHoweverItWasSaved(t *testing.T) {
	const html = `<h1>Große Lampe</h1><p class="price">49,00 €</p><p>Die Lampe ist aus Eiche und wird mit einem Kabel geliefert.</p>`
	western, err := charmap.Windows1252.NewEncoder().String(html)
	require.NoError(t, err)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(html)
	require.NoError(t, err)
	for name, content := range map[string]string{
		"UTF-8": html, "gzip": gzipped(t, html), "Windows-1252": western, "UTF-16": wide, "an outdated meta tag": `<meta charset="iso-8859-1">` + html,
	} {
		parsed, err := checkOf(t, content).parse()
		require.NoError(t, err, name)
		offers := parsed.Offers(page.Options{})
		require.Len(t, offers, 1, name)
		assert.Equal(t, "Große Lampe 49.00 EUR", offers[0].Title+" "+*offers[0].Preview().Price+" "+string(offers[0].Currency), name)
	}
}

func TestAPageThatUnpacksPastTheLimitIsRefused(t *testing.T) {
	_, err := checkOf(t, gzipped(t, string(make([]byte, page.MaxBytes+1)))).parse()
	assert.ErrorIs(t, err, page.ErrTooLarge)
}
