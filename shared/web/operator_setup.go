package web

import (
	"encoding/json"
	"strings"

	"lowtide/shared/apikey"
	"lowtide/shared/crawl"
	"lowtide/shared/problem"
	"lowtide/shared/retailer"
	"lowtide/shared/source"
)

const maxKeyName = 100

func (s *Site) retailers(v *visit) (*page, error) {
	shops, err := s.Postgres.Retailers(v.ctx)
	return &page{template: "operator-retailers", Title: "Retailers", Data: shops}, err
}

func (s *Site) saveRetailer(v *visit) (*page, error) {
	currencies := strings.Fields(strings.ReplaceAll(v.Field("currencies"), ",", " "))
	shop, err := retailer.New(v.Field("id"), v.Field("country"), currencies, v.Field("site"))
	if err != nil {
		return nil, problem.Invalid.Errorf("%v", err)
	}
	if v.Field("do") == "change" {
		return v.done("The settings of "+shop.ID+" are saved.", s.Postgres.UpdateRetailer(v.ctx, shop))
	}
	return v.done("Added "+shop.ID+". Give it a key, so that it can send its first feed.", s.Postgres.AddRetailer(v.ctx, shop))
}

type sourcesPage struct {
	Polled  []source.Status
	Crawled []crawl.Status
}

func (s *Site) sources(v *visit) (*page, error) {
	polled, err := s.Postgres.Sources(v.ctx)
	if err != nil {
		return nil, err
	}
	crawled, err := s.Postgres.CrawlShops(v.ctx)
	return &page{template: "operator-sources", Title: "Sources", Data: sourcesPage{polled, crawled}}, err
}

func (s *Site) changeSource(v *visit) (*page, error) {
	var err error
	id, action := v.Field("id"), v.Field("do")
	switch action {
	case "pause", "resume":
		_, err = s.Postgres.PauseSource(v.ctx, id, action == "pause")
		return v.done("The source "+id+" is "+action+"d.", err)
	case "run":
		_, err = s.RunSource(v.ctx, id)
		return v.done("The source "+id+" is being polled.", err)
	case "remove":
		_, err = s.RemoveSource(v.ctx, id)
		return v.done("The source "+id+" is removed. Its prices will go stale.", err)
	case "crawl":
		_, err = s.Postgres.StartCrawls(v.ctx, id, "")
		return v.done("A crawl of "+id+" is starting.", err)
	case "save":
		return s.saveSource(v)
	}
	return nil, errNoAction
}

func (s *Site) saveSource(v *visit) (*page, error) {
	var given struct {
		source.Definition
		Credentials source.Credentials `json:"credentials"`
	}
	decoder := json.NewDecoder(strings.NewReader(v.Field("definition")))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&given); err != nil {
		return nil, problem.Invalid.Errorf("that is not a source's definition in JSON: %.200v", err)
	}
	_, err := s.SaveSource(v.ctx, &given.Definition, given.Credentials)
	return v.done("The source "+given.ID+" is saved.", err)
}

type keysPage struct {
	Keys  []apikey.Key
	Shops []retailer.Retailer
	// Secret is that of the key which was just made.
	Secret string
}

func (s *Site) keys(v *visit) (*page, error) { return s.keysWith(v, "") }

func (s *Site) keysWith(v *visit, secret string) (*page, error) {
	keys, err := s.Postgres.Keys(v.ctx, "")
	if err != nil {
		return nil, err
	}
	shops, err := s.Postgres.Retailers(v.ctx)
	return &page{template: "operator-keys", Title: "Keys", Data: keysPage{keys, shops, secret}}, err
}

// changeKeys shows a new secret in its answer, since a redirect would have to carry it somewhere.
func (s *Site) changeKeys(v *visit) (*page, error) {
	if id := number(v.Field("revoke")); id != 0 {
		_, err := s.Postgres.RevokeKeys(v.ctx, id, nil, "")
		return v.done("The key is revoked, and whoever signed in with it is signed out.", err)
	}
	if len(v.Field("name")) > maxKeyName {
		return nil, problem.Invalid.Errorf("a key's name can have %d characters", maxKeyName)
	}
	_, secret, err := s.IssueKey(v.ctx, apikey.Key{Retailer: v.Field("retailer"), Name: v.Field("name")})
	if err != nil {
		return nil, err
	}
	return s.keysWith(v, secret)
}
