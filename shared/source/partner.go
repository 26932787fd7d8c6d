package source

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"lowtide/shared/offer"
	"lowtide/shared/problem"
)

// Partner is any JSON API that lists offers. Its paths are GJSON paths, such as "pricing.amount".
type Partner struct {
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers,omitempty" doc:"Not for secrets"`
	Auth    Auth              `json:"auth,omitzero" required:"false"`
	Paging  Paging            `json:"paging,omitzero" required:"false"`
	Items   string            `json:"items,omitempty" doc:"The path of the list of offers; by default the whole answer"`
	Fields  map[string]string `json:"fields" doc:"The path of each field within an offer"`
	// Values has, for a field, what each of the partner's own words means.
	Values     map[string]map[string]string `json:"values,omitempty"`
	MinorUnits bool                         `json:"minor_units,omitempty" doc:"Amounts are in cents or the like"`
}

// Auth is how credentials are sent.
type Auth struct {
	Type     string `json:"type" enum:"bearer,basic,header,query,oauth2"`
	Name     string `json:"name,omitempty" doc:"Of the header or query parameter"`
	TokenURL string `json:"token_url,omitempty"`
	Scope    string `json:"scope,omitempty"`
}

// Paging is how the next page is asked for.
type Paging struct {
	Type      string `json:"type" enum:"page,offset,cursor,link"`
	Parameter string `json:"parameter,omitempty" doc:"The query parameter for the page, offset or cursor"`
	First     *int   `json:"first,omitempty" doc:"The first page's number; by default 1"`
	Next      string `json:"next,omitempty" doc:"The path of the next cursor or link; for a link, by default the Link header"`
}

// Fields are what a partner's offer can be asked for.
var Fields = strings.Fields("sku title url price sale_price currency shipping availability quantity condition gtin mpn brand category description image_url color size")

// check returns the credentials that the partner needs.
func (p *Partner) check() ([]string, error) {
	needs := map[string][]string{"bearer": {"token"}, "header": {"token"}, "query": {"token"}, "basic": {"username"}, "oauth2": clientCredentials}[p.Auth.Type]
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(p.Fields)), slices.Sorted(maps.Keys(p.Values))) {
		if !slices.Contains(Fields, name) {
			return nil, problem.Invalid.Errorf("partner: %.40q is not a field; choose from %s", name, strings.Join(Fields, ", "))
		}
	}
	switch {
	case !isPlainAddress(p.URL):
		return nil, problem.Invalid.Errorf("partner.url: must be an http or https address with no password in it")
	case p.Fields["price"] == "" || p.Fields["sku"]+p.Fields["url"] == "":
		return nil, problem.Invalid.Errorf("partner.fields: needs price, and sku or url")
	case (p.Auth.Type == "header" || p.Auth.Type == "query") && p.Auth.Name == "":
		return nil, problem.Invalid.Errorf("partner.auth.name: say which %s takes the token", p.Auth.Type)
	case p.Auth.Type == "oauth2" && !isPlainAddress(p.Auth.TokenURL):
		return nil, problem.Invalid.Errorf("partner.auth.token_url: must be an http or https address")
	case p.Paging.Type != "" && p.Paging.Type != "link" && p.Paging.Parameter == "":
		return nil, problem.Invalid.Errorf("partner.paging.parameter: say which query parameter takes the %s", p.Paging.Type)
	case p.Paging.Type == "cursor" && p.Paging.Next == "":
		return nil, problem.Invalid.Errorf("partner.paging.next: say where an answer has the next cursor")
	}
	return needs, nil
}

func isPlainAddress(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && offer.IsWebAddress(address) && parsed.User == nil
}
