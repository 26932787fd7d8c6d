package web

import (
	"encoding/json"
	"errors"
	"strings"

	"lowtide/shared/crawl"
	"lowtide/shared/problem"
	"lowtide/shared/source"
	"lowtide/shared/upload"
)

type sourcesPage struct {
	Polled  []source.Status
	Fetched []upload.Feed
	Crawled []crawl.Status
	// API and Shop are the definitions that are being written or changed.
	API, Shop string
}

func (s *Site) sources(v *visit) (*page, error) {
	polled, polledErr := s.Postgres.Sources(v.ctx)
	fetched, fetchedErr := s.Postgres.FetchedFeeds(v.ctx)
	crawled, crawledErr := s.Postgres.CrawlShops(v.ctx)
	p := sourcesPage{polled, fetched, crawled, v.Posted("api"), v.Posted("shop")}
	for _, status := range polled {
		if status.ID == v.Field("change-api") {
			p.API = indented(status.Definition)
		}
	}
	for _, status := range crawled {
		if status.Retailer == v.Field("change-shop") {
			p.Shop = indented(status.Definition)
		}
	}
	return &page{template: "operator-sources", Title: "Sources", Data: p}, errors.Join(polledErr, fetchedErr, crawledErr)
}

func indented(definition any) string {
	text, _ := json.MarshalIndent(definition, "", "  ")
	return string(text)
}

func (s *Site) changeSource(v *visit) (*page, error) {
	switch v.Field("of") {
	case "api":
		return v.done(s.changeAPI(v))
	case "shop":
		return v.done(s.changeShop(v))
	case "feed":
		return v.done("The feed is being fetched.", s.Postgres.FetchSoon(v.ctx, v.Field("id"), v.Field("name")))
	}
	return nil, errNoAction
}

func (s *Site) changeAPI(v *visit) (notice string, err error) {
	switch id, action := v.Field("id"), v.Field("do"); action {
	case "pause", "resume":
		_, err = s.Postgres.PauseSource(v.ctx, id, action == "pause")
		return "The source " + id + " is " + action + "d.", err
	case "run":
		_, err = s.RunSource(v.ctx, id)
		return "The source " + id + " is being polled.", err
	case "remove":
		_, err = s.RemoveSource(v.ctx, id)
		return "The source " + id + " is removed. Its prices will go stale.", err
	case "save":
		var given struct {
			source.Definition
			Credentials source.Credentials `json:"credentials"`
		}
		if err = readDefinition(v.Posted("api"), &given); err == nil {
			_, err = s.SaveSource(v.ctx, &given.Definition, given.Credentials)
		}
		return "The source " + given.ID + " is saved.", err
	}
	return "", errNoAction
}

func (s *Site) changeShop(v *visit) (notice string, err error) {
	switch id, action := v.Field("id"), v.Field("do"); action {
	case "pause", "resume":
		_, err = s.Postgres.PauseCrawlShop(v.ctx, id, action == "pause")
		return "The scraping of " + id + " is " + action + "d.", err
	case "run":
		_, err = s.Postgres.StartCrawls(v.ctx, id, "")
		return "A crawl of " + id + " is starting.", err
	case "remove":
		_, err = s.Postgres.RemoveCrawlShop(v.ctx, id)
		return "The shop " + id + " is no longer scraped. Its prices will go stale.", err
	case "save":
		var given crawl.Definition
		if err = readDefinition(v.Posted("shop"), &given); err == nil {
			_, err = s.SaveShop(v.ctx, &given)
		}
		return "The shop " + given.Retailer + " is saved.", err
	}
	return "", errNoAction
}

func readDefinition(text string, into any) error {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return problem.Invalid.Errorf("that is not a definition in JSON: %.200v", err)
	}
	return nil
}
