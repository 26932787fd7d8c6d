//go:build real

package lambda_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/crawl"
)

func (a *account) scrapesAShop(t *testing.T) {
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/p/whisk" {
			http.NotFound(w, r)
			return
		}
		fmt.Fprint(w, `<html><script type="application/ld+json">{"@context": "https://schema.org", "@type": "Product", "name": "Balloon Whisk",
			"offers": {"@type": "Offer", "price": "6.50", "priceCurrency": "USD"}}</script></html>`)
	})
	a.call(t, "POST /admin/retailers", object{"id": "scraped", "country": "US"})
	a.call(t, "POST /admin/shops", crawl.Definition{
		Retailer: "scraped", Terms: crawl.Terms{AllowCrawling: true, Basis: "our own site"}, Products: []string{site + "/p/whisk"}, RequestsPerSecond: 5,
	})
	a.function(t, "crawler", "AWS_LAMBDA_FUNCTION_TIMEOUT=15").causes(t, a.published(t, "Balloon Whisk"))
	pages, err := a.Bucket.List(t.Context(), "pages/")
	require.NoError(t, err)
	assert.Len(t, pages, 1)
}

func (a *account) findsADeadLink(t *testing.T) {
	a.observe(t, object{"retailer_id": "scraped", "product_url": serve(t, http.NotFound) + "/p/gone", "price": "5.00"})
	a.function(t, "link-checker", "AWS_LAMBDA_FUNCTION_TIMEOUT=15").causes(t, a.finds(t, `SELECT FROM links WHERE dead_since IS NOT NULL`))
}
