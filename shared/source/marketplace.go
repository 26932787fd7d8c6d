package source

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"lowtide/shared/problem"
)

// What each marketplace allows without its consent, and a new key's requests a day.
var (
	amazonTerms = Policy{MaxAge: Duration(24 * time.Hour), NoHistory: true, NoAlerts: true}
	ebayTerms   = Policy{MaxAge: Duration(6 * time.Hour), NoHistory: true, NoAlerts: true, Apart: true}
)

const (
	amazonQuota, ebayQuota = 8640, 5000
	// MaxItems bounds what one marketplace source follows.
	MaxItems = 50_000
)

// Selection is which of a marketplace's items to follow.
type Selection struct {
	Items       []string `json:"items,omitempty" doc:"ASINs or eBay item IDs"`
	Searches    []string `json:"searches,omitempty" doc:"Words or barcodes, searched for daily; what they find is followed too"`
	SearchPages int      `json:"search_pages,omitempty" doc:"By default 1"`
	Endpoint    string   `json:"endpoint,omitempty" doc:"In place of the marketplace's own address, as for a sandbox"`
}

// Amazon is the Creators API.
type Amazon struct {
	Marketplace       string `json:"marketplace" doc:"Such as www.amazon.com"`
	PartnerTag        string `json:"partner_tag"`
	CredentialVersion string `json:"credential_version" enum:"2.1,2.2,2.3,3.1,3.2,3.3"`
	Selection
}

// Ebay is the Browse API.
type Ebay struct {
	Marketplace string `json:"marketplace" enum:"EBAY_US,EBAY_AT,EBAY_AU,EBAY_BE,EBAY_CA,EBAY_CH,EBAY_DE,EBAY_ES,EBAY_FR,EBAY_GB,EBAY_HK,EBAY_IE,EBAY_IT,EBAY_NL,EBAY_PL,EBAY_SG"`
	CampaignID  string `json:"campaign_id,omitempty" doc:"For affiliate links"`
	PostalCode  string `json:"postal_code,omitempty" doc:"Where shipping is worked out to"`
	Bulk        bool   `json:"bulk,omitempty" doc:"Read 20 items a request; for approved partners only"`
	Selection
}

func (a *Amazon) check() error {
	if !strings.HasPrefix(a.Marketplace, "www.amazon.") || a.PartnerTag == "" {
		return problem.Invalid.Errorf("amazon: needs a partner_tag, and a marketplace such as www.amazon.com")
	}
	return a.Selection.check()
}

func (s *Selection) check() error {
	s.SearchPages = cmp.Or(s.SearchPages, 1)
	all := slices.Concat(s.Items, s.Searches)
	switch {
	case len(all) == 0 || len(all) > MaxItems:
		return problem.Invalid.Errorf("give from 1 to %d items and searches", MaxItems)
	case slices.ContainsFunc(all, func(text string) bool { return text == "" || len(text) > 200 }):
		return problem.Invalid.Errorf("an item or a search must be 1 to 200 bytes long")
	case s.SearchPages < 1 || s.SearchPages > 10:
		return problem.Invalid.Errorf("search_pages: must be from 1 to 10")
	case s.Endpoint != "" && !isPlainAddress(s.Endpoint):
		return problem.Invalid.Errorf("endpoint: must be an http or https address")
	}
	return nil
}
