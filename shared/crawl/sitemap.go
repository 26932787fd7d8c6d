package crawl

import (
	"bytes"
	"compress/gzip"
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"golang.org/x/net/html/charset"

	"lowtide/shared/offer"
	"lowtide/shared/polite"
	"lowtide/shared/robots"
)

// maxSitemapBytes is the protocol's own limit. On links, shops are allowed five times its limit.
const maxSitemapBytes, maxSitemapLinks = 50 << 20, 250_000

// readSitemap takes XML, a list of addresses or a robots.txt, each of them also in gzip.
func readSitemap(answer *polite.Answer) (reading Reading, err error) {
	text := answer.Body
	if unpacked, err := gzip.NewReader(bytes.NewReader(text)); err == nil {
		if text, err = io.ReadAll(io.LimitReader(unpacked, maxSitemapBytes+1)); err != nil {
			return reading, polite.Refuse("the sitemap is not whole: " + err.Error())
		}
	}
	text = bytes.TrimLeft(text, "\uFEFF \t\r\n")
	switch {
	case len(text) > maxSitemapBytes:
		return reading, polite.TooLarge(maxSitemapBytes)
	case answer.URL.Path == robots.Path:
		reading.Sitemaps = robots.Parse(text, polite.Token).Sitemaps
	case bytes.HasPrefix(text, []byte("<")):
		if reading, err = readXMLSitemap(text); err != nil {
			return reading, polite.Refuse("it is no sitemap: " + err.Error())
		}
	default:
		for line := range strings.Lines(string(text)) {
			if line = strings.TrimSpace(line); offer.IsWebAddress(line) {
				reading.Pages = append(reading.Pages, line)
			}
		}
	}
	if len(reading.Pages)+len(reading.Sitemaps) > maxSitemapLinks {
		return Reading{}, polite.Refuse(fmt.Sprintf("it lists more than %d addresses", maxSitemapLinks))
	}
	for _, links := range [][]string{reading.Pages, reading.Sitemaps} {
		for i, link := range links {
			if address, err := answer.URL.Parse(strings.TrimSpace(link)); err == nil {
				links[i] = address.String()
			}
		}
	}
	return reading, nil
}

func readXMLSitemap(text []byte) (Reading, error) {
	var file struct {
		Pages    []string `xml:"url>loc"`
		Sitemaps []string `xml:"sitemap>loc"`
	}
	decoder := xml.NewDecoder(bytes.NewReader(text))
	// Shops leave "&" unescaped.
	decoder.Strict, decoder.CharsetReader = false, charset.NewReaderLabel
	err := decoder.Decode(&file)
	return Reading{Pages: file.Pages, Sitemaps: file.Sitemaps}, err
}
