// Package source describes the APIs that Lowtide polls, and polls those that are due.
package source

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"lowtide/shared/problem"
	"lowtide/shared/retailer"
)

// Definition is all that an operator says of a source. Exactly one of Partner, Amazon and Ebay is set.
type Definition struct {
	ID                string   `json:"id"`
	Retailer          string   `json:"retailer"`
	Every             Duration `json:"every,omitempty" doc:"By default 30s"`
	StaleAfter        Duration `json:"stale_after,omitempty" doc:"By default four times the time between polls of an offer"`
	Timeout           Duration `json:"timeout,omitempty" doc:"Of one request; by default 20s"`
	RequestsPerSecond float64  `json:"requests_per_second,omitempty" doc:"By default 1"`
	RequestsPerDay    int      `json:"requests_per_day,omitempty" doc:"By default a new key's quota at Amazon or eBay"`
	Policy            *Policy  `json:"policy,omitempty" doc:"By default the terms of Amazon or eBay"`

	Partner *Partner `json:"partner,omitempty"`
	Amazon  *Amazon  `json:"amazon,omitempty"`
	Ebay    *Ebay    `json:"ebay,omitempty"`
}

// Policy is what a source's terms forbid. It binds all of its retailer's listings.
type Policy struct {
	MaxAge    Duration `json:"max_age,omitempty" doc:"An offer's price and details are erased before they are this old"`
	NoHistory bool     `json:"no_history,omitempty"`
	NoAlerts  bool     `json:"no_alerts,omitempty"`
	Apart     bool     `json:"apart,omitempty" doc:"Its offers are listed apart from others, and are never best"`
}

// Strictest combines policies.
func Strictest(policies []Policy) (all Policy) {
	for _, p := range policies {
		all = Policy{
			MaxAge:    min(cmp.Or(all.MaxAge, p.MaxAge), cmp.Or(p.MaxAge, all.MaxAge)),
			NoHistory: all.NoHistory || p.NoHistory, NoAlerts: all.NoAlerts || p.NoAlerts, Apart: all.Apart || p.Apart,
		}
	}
	return all
}

// Kind is "partner", "amazon" or "ebay".
func (d *Definition) Kind() string {
	switch {
	case d.Amazon != nil:
		return "amazon"
	case d.Ebay != nil:
		return "ebay"
	}
	return "partner"
}

// Selection returns what is wanted of a marketplace, or nil for a partner, which lists all that it has.
func (d *Definition) Selection() *Selection {
	switch {
	case d.Amazon != nil:
		return &d.Amazon.Selection
	case d.Ebay != nil:
		return &d.Ebay.Selection
	}
	return nil
}

// CheckNames refuses an ID that is not safe as the name of a secret.
func (d *Definition) CheckNames() error {
	if !retailer.IsName(d.ID) || !retailer.IsName(d.Retailer) {
		return problem.Invalid.Errorf("id and retailer must each be 1 to 63 letters, digits, dots, hyphens or underscores")
	}
	return nil
}

// Complete fills in the defaults, and returns an Invalid problem if the definition cannot work.
func (d *Definition) Complete(credentials Credentials) error {
	d.Every, d.Timeout = cmp.Or(d.Every, Duration(30*time.Second)), cmp.Or(d.Timeout, Duration(20*time.Second))
	d.RequestsPerSecond = cmp.Or(d.RequestsPerSecond, 1)
	var needs []string
	var err error
	switch {
	case d.Partner != nil && d.Amazon == nil && d.Ebay == nil:
		d.Policy = cmp.Or(d.Policy, &Policy{})
		needs, err = d.Partner.check()
	case d.Amazon != nil && d.Partner == nil && d.Ebay == nil:
		d.Policy, d.RequestsPerDay = cmp.Or(d.Policy, new(amazonTerms)), cmp.Or(d.RequestsPerDay, amazonQuota)
		needs, err = clientCredentials, d.Amazon.check()
	case d.Ebay != nil && d.Partner == nil && d.Amazon == nil:
		d.Policy, d.RequestsPerDay = cmp.Or(d.Policy, new(ebayTerms)), cmp.Or(d.RequestsPerDay, ebayQuota)
		needs, err = clientCredentials, d.Ebay.check()
	default:
		return problem.Invalid.Errorf("give exactly one of partner, amazon and ebay")
	}
	if slices.ContainsFunc(needs, func(name string) bool { return credentials[name] == "" }) {
		err = cmp.Or(err, problem.Invalid.Errorf("credentials: this source needs %s", strings.Join(needs, " and ")))
	}
	return cmp.Or(d.checkLimits(), err)
}

func (d *Definition) checkLimits() error {
	const day = 24 * time.Hour
	switch {
	case !d.Every.IsBetween(time.Second, day):
		return problem.Invalid.Errorf("every: must be from 1s to 24h")
	case d.StaleAfter != 0 && !d.StaleAfter.IsBetween(time.Duration(d.Every), 30*day):
		return problem.Invalid.Errorf("stale_after: must be from the time between polls to 720h")
	case !d.Timeout.IsBetween(time.Second, time.Minute):
		return problem.Invalid.Errorf("timeout: must be from 1s to 1m")
	case d.RequestsPerSecond < 0.0001 || d.RequestsPerSecond > 1000 || d.RequestsPerDay < 0:
		return problem.Invalid.Errorf("requests_per_second must be from 0.0001 to 1000, and requests_per_day above zero")
	case d.Policy.MaxAge != 0 && !d.Policy.MaxAge.IsBetween(10*time.Minute, 365*day):
		return problem.Invalid.Errorf("policy.max_age: must be from 10m to 8760h")
	}
	return nil
}

// Gap is the least time between two requests. Spreading a day's quota evenly means that it never runs out.
func (d *Definition) Gap() time.Duration {
	gap := time.Duration(float64(time.Second) / d.RequestsPerSecond)
	if d.RequestsPerDay > 0 {
		gap = max(gap, 24*time.Hour/time.Duration(d.RequestsPerDay))
	}
	return gap
}

// Credentials are a source's secrets: token, username and password, or client_id and client_secret.
type Credentials map[string]string

var clientCredentials = []string{"client_id", "client_secret"}

// Key names the API key without revealing it. Sources that share a key share its rate; one with
// no key has a rate of its own.
func (c Credentials) Key(host, source string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(host+" "+cmp.Or(c["client_id"], c["username"], c["token"], source))))[:32]
}

// Status is a source with how its polling goes.
type Status struct {
	Definition
	Paused      bool       `json:"paused"`
	NextRunAt   time.Time  `json:"next_run_at"`
	LastSuccess *time.Time `json:"last_success_at"`
	LastErrorAt *time.Time `json:"last_error_at"`
	LastError   string     `json:"last_error"`
	Failures    int        `json:"failures" doc:"Failed runs since the last success"`
	Runs        int64      `json:"runs"`
	Offers      int64      `json:"offers" doc:"Sent to the pipeline, in all"`
	Rejected    int64      `json:"rejected"`
	LastProblem string     `json:"last_problem" doc:"Why an item was last rejected"`
}
