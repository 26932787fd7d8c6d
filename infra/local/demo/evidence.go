package demo

import (
	"context"
	"fmt"
	"slices"
	"time"

	"lowtide/shared/crawl"
	"lowtide/shared/observation"
	"lowtide/shared/offer"
	"lowtide/shared/stores"
)

const instalments = 12

const misreadPage = `<!doctype html>
<html lang="en">
<title>%[1]s | Driftwood</title>
<main class="product">
  <h1>%[1]s</h1>
  <p class="grade">Refurbished, as good as new</p>
  <p class="finance">Or <span class="price">$%[2]s</span> a month for %[3]d months</p>
  <p class="amount">$%[4]s</p>
  <button>Add to basket</button>
</main>
</html>
`

// misread sends a monthly instalment as if a scraper had taken it for the price, with the page that shows it.
func misread(ctx context.Context, clients *stores.Stores) error {
	wares, now := waresOf(driftwood), time.Now()
	w := wares[slices.IndexFunc(wares, func(w ware) bool { return w.picture == "espresso" && !w.isForgotten() })]
	price := w.usualPrice(now.Add(-day))
	seen := observation.Observation{
		Item: w.offer(price/instalments, now, clients.Settings.PublicURL), Retailer: shops[driftwood].id(), At: now, Source: offer.Scrape,
		RawHTMLKey: crawl.EvidencePrefix + shops[driftwood].id() + "/instalment.html.gz",
	}
	seen.Availability = offer.InStock
	page := fmt.Appendf(nil, misreadPage, seen.Title, dollars.Format(price/instalments), instalments, dollars.Format(price))
	if err := clients.Bucket.PutPage(ctx, seen.RawHTMLKey, page); err != nil {
		return err
	}
	return clients.Kafka.PublishObservations(ctx, []observation.Observation{seen})
}
