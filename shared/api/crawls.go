package api

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"lowtide/shared/crawl"
	"lowtide/shared/link"
)

// NewCrawl says what to crawl now. With nothing said, it is every shop.
type NewCrawl struct {
	Retailer string `json:"retailer,omitempty" pattern:"^[A-Za-z0-9._-]*$"`
	Category string `json:"category,omitempty" maxLength:"4096" doc:"A category's address, or a part of it"`
}

// LinkRecheck says whose links to check now.
type LinkRecheck struct {
	Retailer string `json:"retailer" pattern:"^[A-Za-z0-9._-]+$"`
	All      bool   `json:"all,omitempty" doc:"Not only the dead ones"`
}

// LinkCount is how many links have become due.
type LinkCount struct {
	Links int64 `json:"links"`
}

type deadLinksInput struct {
	Retailer string `query:"retailer" pattern:"^[A-Za-z0-9._-]*$"`
	Limit    int    `query:"limit" minimum:"1" maximum:"1000" default:"100"`
}

type storedPageInput struct {
	Key string `query:"key" required:"true" maxLength:"1024" doc:"A raw_html_s3_key"`
}

// storedPage is a stranger's HTML, which no browser may be allowed to run.
type storedPage struct {
	ContentType string `header:"Content-Type"`
	Options     string `header:"X-Content-Type-Options"`
	Body        []byte
}

type shopReply = reply[crawl.Status]

func (s *server) crawlRoutes() {
	route(s.admin, "GET /shops", "List the shops that are scraped", func(ctx context.Context, _ *struct{}) (*reply[List[crawl.Status]], error) {
		return list(s.Postgres.CrawlShops(ctx))
	})
	route(s.admin, "POST /shops", "Add or replace a shop to scrape", s.saveShop, created, func(o *huma.Operation) { o.MaxBodyBytes = 5 << 20 })
	route(s.admin, "GET /shops/{retailer}", "Get a scraped shop", func(ctx context.Context, in *OfRetailer) (*shopReply, error) {
		return ok(s.Postgres.CrawlShop(ctx, in.Retailer))
	})
	route(s.admin, "POST /shops/{retailer}/pause", "Pause the scraping of a shop", func(ctx context.Context, in *OfRetailer) (*shopReply, error) {
		return ok(s.Postgres.PauseCrawlShop(ctx, in.Retailer, true))
	})
	route(s.admin, "POST /shops/{retailer}/resume", "Resume the scraping of a shop", func(ctx context.Context, in *OfRetailer) (*shopReply, error) {
		return ok(s.Postgres.PauseCrawlShop(ctx, in.Retailer, false))
	})
	route(s.admin, "DELETE /shops/{retailer}", "Stop scraping a shop", func(ctx context.Context, in *OfRetailer) (*shopReply, error) {
		return ok(s.Postgres.RemoveCrawlShop(ctx, in.Retailer))
	})
	route(s.admin, "POST /crawls", "Start crawling now", func(ctx context.Context, in *struct{ Body NewCrawl }) (*reply[List[crawl.Run]], error) {
		return list(s.Postgres.StartCrawls(ctx, in.Body.Retailer, in.Body.Category))
	}, created)
	route(s.admin, "GET /crawls/{id}", "Get a crawl", func(ctx context.Context, in *idInput) (*reply[crawl.Run], error) {
		return ok(s.Postgres.CrawlRun(ctx, in.ID))
	})
	route(s.admin, "GET /pages", "Get a stored page", func(ctx context.Context, in *storedPageInput) (*storedPage, error) {
		html, err := s.Bucket.Page(ctx, in.Key)
		return &storedPage{ContentType: "text/plain", Options: "nosniff", Body: html}, err
	})
	route(s.admin, "GET /links", "List dead links", func(ctx context.Context, in *deadLinksInput) (*reply[List[link.Dead]], error) {
		return list(s.Postgres.DeadLinks(ctx, in.Retailer, in.Limit))
	})
	route(s.admin, "POST /links/check", "Check links now", s.recheckLinks)
}

func (s *server) saveShop(ctx context.Context, in *struct{ Body crawl.Definition }) (*shopReply, error) {
	return ok(s.SaveShop(ctx, &in.Body))
}

func (s *server) recheckLinks(ctx context.Context, in *struct{ Body LinkRecheck }) (*reply[LinkCount], error) {
	if _, err := s.Postgres.Retailer(ctx, in.Body.Retailer); err != nil {
		return nil, err
	}
	count, err := s.Postgres.RecheckLinks(ctx, in.Body.Retailer, in.Body.All)
	return ok(LinkCount{count}, err)
}
