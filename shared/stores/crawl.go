package stores

import (
	"context"
	"time"

	"lowtide/shared/crawl"
	"lowtide/shared/egress"
	"lowtide/shared/link"
	"lowtide/shared/pace"
	"lowtide/shared/polite"
	"lowtide/shared/problem"
	"lowtide/shared/retailer"
)

// web fetches through the operator's proxies, if there are any, and checks their health until the context ends.
func (s *Stores) web(ctx context.Context) (*polite.Web, error) {
	const checkEvery = 30 * time.Second
	proxies := s.Settings.Proxies
	if arn := s.Settings.ProxiesARN; arn != "" && len(proxies) == 0 {
		text, err := s.own.Text(ctx, arn)
		if err == nil {
			err = proxies.UnmarshalText([]byte(text))
		}
		if err != nil {
			return nil, err
		}
	}
	web := &polite.Web{
		Transport: egress.Client(s.Settings.AllowNetworks).Transport, Turns: s.Redis, Robots: s.Postgres,
		UserAgent: polite.UserAgent(s.Settings.CrawlerContact),
	}
	if len(proxies) > 0 {
		pool := egress.NewPool(proxies, s.Settings.AllowNetworks)
		web.Transport = pool
		go func() {
			for pool.Check(ctx); pace.Sleep(ctx, checkEvery) == nil; {
				pool.Check(ctx)
			}
		}()
	}
	return web, nil
}

// Crawler crawls shops until the context ends. A browser task, which starts no other, needs no launcher.
func (s *Stores) Crawler(ctx context.Context, tasks crawl.Launcher) (*crawl.Crawler, error) {
	web, err := s.web(ctx)
	return &crawl.Crawler{Store: s.Postgres, Web: web, Topic: s.Kafka, Evidence: s.Bucket, Tasks: tasks, MaxTasks: max(s.Settings.BrowserTasks, 1)}, err
}

// LinkChecker checks links until the context ends.
func (s *Stores) LinkChecker(ctx context.Context) (*link.Checker, error) {
	web, err := s.web(ctx)
	return &link.Checker{Store: s.Postgres, Web: web, Relay: s.Relay()}, err
}

// ExpireEvidence deletes some of the stored pages that are past their age.
func (s *Stores) ExpireEvidence(ctx context.Context) error {
	keys, err := s.Postgres.ExpiredEvidence(ctx)
	if err != nil || len(keys) == 0 {
		return err
	}
	for _, key := range keys {
		if err := s.Bucket.Delete(ctx, key); err != nil {
			return err
		}
	}
	return s.Postgres.ForgetEvidence(ctx, keys)
}

// SaveShop adds or replaces a shop to scrape.
func (s *Stores) SaveShop(ctx context.Context, definition *crawl.Definition) (crawl.Status, error) {
	if !retailer.IsName(definition.Retailer) {
		return crawl.Status{}, problem.Invalid.Errorf("retailer: give the ID of a registered retailer")
	}
	if err := definition.Complete(); err != nil {
		return crawl.Status{}, err
	}
	if _, err := s.Postgres.Retailer(ctx, definition.Retailer); err != nil {
		return crawl.Status{}, err
	}
	if err := s.Postgres.SaveCrawlShop(ctx, definition); err != nil {
		return crawl.Status{}, err
	}
	return s.Postgres.CrawlShop(ctx, definition.Retailer)
}
