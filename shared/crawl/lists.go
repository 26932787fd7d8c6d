package crawl

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"lowtide/shared/offer"
	"lowtide/shared/polite"
)

const (
	maxCategoryPages = 1000
	maxSitemapDepth  = 4
)

// Tile is what a category page says of a product, with when it did and the evidence.
type Tile struct {
	offer.Item
	At      time.Time
	HTMLKey string
}

// read does all that a page calls for, short of saving it.
func (w *worker) read(ctx context.Context, p *Page) error {
	if p.Kind == Product {
		return w.readProduct(ctx, p)
	}
	at, err := w.look(ctx, p)
	if empty, is := errors.AsType[barren](err); is {
		// Many shops link from their last page to an empty one.
		if p.Kind == Sitemap || p.Depth == 0 {
			w.Run.fail(Failure{URL: p.URL, Reason: empty.reason, HTMLKey: empty.htmlKey})
		}
		return nil
	}
	switch {
	case errors.Is(err, errGone) && p.Kind == Category && p.Depth > 0:
		return nil
	case err != nil:
		return err
	case p.Kind == Sitemap:
		w.followSitemap(p)
	default:
		w.followCategory(p, at)
	}
	return nil
}

func (w *worker) followCategory(p *Page, at time.Time) {
	var digest uint64
	for _, item := range p.Memory.Items {
		digest += uint64(offer.PageOf(item.URL))
		if w.isProduct(item.URL) {
			lead := w.lead(Product, item.URL)
			if lead.Tile = (&Tile{Item: item, At: at, HTMLKey: p.Memory.HTMLKey}); w.CategoryOnly {
				lead.State = ForCrawler
			}
			p.Leads = append(p.Leads, lead)
		}
	}
	// Others answer any page number past the end with the last page again.
	if !w.isOurs(p.Memory.Next) || digest == p.After {
		return
	}
	if p.Depth+1 == maxCategoryPages {
		w.Run.fail(Failure{URL: p.URL, Reason: fmt.Sprintf("the category goes on past %d pages, and the rest were not read", maxCategoryPages)})
		return
	}
	next := w.lead(Category, p.Memory.Next)
	if next.Depth, next.After = p.Depth+1, digest; p.Memory.Rendered {
		next.State = ForBrowser
	}
	p.Leads = append(p.Leads, next)
}

func (w *worker) followSitemap(p *Page) {
	for _, link := range p.Memory.Sitemaps {
		if _, valid := parseLink(link); valid && p.Depth < maxSitemapDepth {
			p.Leads = append(p.Leads, Lead{Kind: Sitemap, URL: link, State: ForCrawler, Depth: p.Depth + 1})
		}
	}
	for _, link := range p.Memory.Pages {
		if w.isProduct(link) {
			lead := w.lead(Product, link)
			lead.Unsure = true
			p.Leads = append(p.Leads, lead)
		}
	}
}

func (w *worker) checkSite(address *url.URL) error {
	if !w.visitor.Sites[polite.Site(address)] {
		return polite.Refuse("it leads to " + address.Host + ", which is not this shop's site")
	}
	return nil
}

func (w *worker) isOurs(link string) bool {
	address, valid := parseLink(link)
	return valid && w.checkSite(address) == nil
}

func (w *worker) isProduct(link string) bool { return w.isOurs(link) && w.include.MatchString(link) }
