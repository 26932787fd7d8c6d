package web

import (
	"strings"
	"unicode/utf8"

	"lowtide/shared/apikey"
	"lowtide/shared/problem"
	"lowtide/shared/retailer"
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
	if utf8.RuneCountInString(v.Field("name")) > maxKeyName {
		return nil, problem.Invalid.Errorf("a key's name can have %d characters", maxKeyName)
	}
	_, secret, err := s.IssueKey(v.ctx, apikey.Key{Retailer: v.Field("retailer"), Name: v.Field("name")})
	if err != nil {
		return nil, err
	}
	return s.keysWith(v, secret)
}
