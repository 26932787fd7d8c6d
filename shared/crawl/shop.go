// Package crawl reads the prices of shops that have no API or feed from their own pages.
package crawl

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/andybalholm/cascadia"

	"lowtide/shared/offer"
	"lowtide/shared/page"
	"lowtide/shared/problem"
	"lowtide/shared/source"
)

// Definition is all that an operator says of a shop that is crawled.
type Definition struct {
	Retailer string `json:"retailer"`
	Terms    Terms  `json:"terms,omitzero" required:"false"`

	Categories   []string `json:"categories,omitempty" doc:"The first page of each list of products"`
	Sitemaps     []string `json:"sitemaps,omitempty" doc:"Sitemaps, their indexes, or a robots.txt that names them"`
	Products     []string `json:"products,omitempty" doc:"Single product pages"`
	Include      string   `json:"include,omitempty" doc:"A regular expression that the product addresses in categories and sitemaps must match"`
	CategoryOnly bool     `json:"category_only,omitempty" doc:"Take a category's offers from its own pages, and do not open the products'"`

	Selectors page.Selectors `json:"selectors,omitzero" required:"false"`
	Browser   BrowserUse     `json:"browser,omitempty" doc:"auto, always or never; by default auto"`
	WaitFor   string         `json:"wait_for,omitempty" doc:"A CSS selector that matches once a rendered page is complete"`

	Every             source.Duration `json:"every,omitempty" doc:"By default 24h"`
	Timeout           source.Duration `json:"timeout,omitempty" doc:"Of one request; by default 30s"`
	RenderTimeout     source.Duration `json:"render_timeout,omitempty" doc:"Of one page in Chromium; by default 1m"`
	RequestsPerSecond float64         `json:"requests_per_second,omitempty" doc:"By default 1"`
	MaxPages          int             `json:"max_pages,omitempty" doc:"In one run; by default 100000"`
}

// Terms are the operator's record that a shop permits crawling.
type Terms struct {
	AllowCrawling bool   `json:"allow_crawling,omitempty"`
	Basis         string `json:"basis,omitempty" doc:"Where the terms say so, or who agreed and when"`
}

// BrowserUse says which pages Chromium renders.
type BrowserUse string

// The uses. Auto renders only a page whose plain HTML has no prices and seems to need its scripts.
const (
	Auto   BrowserUse = "auto"
	Always BrowserUse = "always"
	Never  BrowserUse = "never"
)

const maxStarts = 10_000

// Complete fills in the defaults, and returns an Invalid problem if the definition cannot work.
func (d *Definition) Complete() error {
	d.Every, d.Browser = cmp.Or(d.Every, source.Duration(24*time.Hour)), cmp.Or(d.Browser, Auto)
	d.Timeout, d.RenderTimeout = cmp.Or(d.Timeout, source.Duration(30*time.Second)), cmp.Or(d.RenderTimeout, source.Duration(time.Minute))
	d.RequestsPerSecond, d.MaxPages = cmp.Or(d.RequestsPerSecond, 1), cmp.Or(d.MaxPages, 100_000)
	if !d.Terms.AllowCrawling || strings.TrimSpace(d.Terms.Basis) == "" {
		return problem.Invalid.Errorf("terms: a shop is crawled only if its terms allow that. If they do, record it as terms: {allow_crawling: true, basis: <where they say so, or who agreed>}")
	}
	return cmp.Or(d.checkStarts(), d.checkPatterns(), d.checkLimits())
}

func (d *Definition) checkStarts() error {
	starts := d.starts()
	if len(starts) == 0 || len(starts) > maxStarts {
		return problem.Invalid.Errorf("give from 1 to %d addresses under categories, sitemaps or products", maxStarts)
	}
	for _, start := range starts {
		if _, valid := parseLink(start); !valid {
			return problem.Invalid.Errorf("%.200q is not an address that starts with https:// or http://", start)
		}
	}
	return nil
}

func (d *Definition) checkPatterns() error {
	if _, err := regexp.Compile(d.Include); err != nil {
		return problem.Invalid.Errorf("include: %v", err)
	}
	if _, err := cascadia.ParseGroup(cmp.Or(d.WaitFor, "html")); err != nil {
		return problem.Invalid.Errorf("wait_for: %v", err)
	}
	if err := d.Selectors.Validate(); err != nil {
		return problem.Invalid.Errorf("selectors: %v", err)
	}
	return nil
}

func (d *Definition) checkLimits() error {
	switch {
	case d.Browser != Auto && d.Browser != Always && d.Browser != Never:
		return problem.Invalid.Errorf("browser: must be auto, always or never")
	case !d.Every.IsBetween(time.Minute, 7*24*time.Hour):
		return problem.Invalid.Errorf("every: must be from 1m to 168h")
	case !d.Timeout.IsBetween(time.Second, time.Minute):
		return problem.Invalid.Errorf("timeout: must be from 1s to 1m")
	case !d.RenderTimeout.IsBetween(time.Second, 10*time.Minute):
		return problem.Invalid.Errorf("render_timeout: must be from 1s to 10m")
	case d.RequestsPerSecond < 0.001 || d.RequestsPerSecond > 100:
		return problem.Invalid.Errorf("requests_per_second: must be from 0.001 to 100")
	case d.MaxPages < 1 || d.MaxPages > 1_000_000:
		return problem.Invalid.Errorf("max_pages: must be from 1 to 1000000")
	}
	return nil
}

// Gap is the least time between two requests.
func (d *Definition) Gap() time.Duration {
	return time.Duration(float64(time.Second) / d.RequestsPerSecond)
}

func (d *Definition) starts() []string { return slices.Concat(d.Categories, d.Sitemaps, d.Products) }

// CategoriesLike returns the category with that address or else all whose addresses contain the text.
func (d *Definition) CategoriesLike(text string) []string {
	if slices.Contains(d.Categories, text) {
		return []string{text}
	}
	return slices.DeleteFunc(slices.Clone(d.Categories), func(address string) bool {
		return !strings.Contains(strings.ToLower(address), strings.ToLower(text))
	})
}

func parseLink(text string) (*url.URL, bool) {
	address, err := url.Parse(text)
	return address, err == nil && address.Hostname() != "" && offer.IsWebAddress(text) && len(text) <= offer.MaxURLLength && utf8.ValidString(text)
}

// Status is a shop with how its crawling goes.
type Status struct {
	Definition
	RecordedAt time.Time `json:"recorded_at" doc:"When the definition, with its terms, was saved"`
	Paused     bool      `json:"paused"`
	NextRunAt  time.Time `json:"next_run_at"`
	Running    *Run      `json:"running"`
	LastRun    *Run      `json:"last_run" doc:"The last that has ended. A good run of some categories does not hide one of the whole shop"`
}

// Trouble says in a line what needs the operator, or is empty.
func (s *Status) Trouble() string {
	if s.Paused || s.LastRun == nil || s.LastRun.Outcome == Done || s.LastRun.Outcome == Stopped {
		return ""
	}
	return fmt.Sprintf("%s: %s", s.LastRun.Outcome, s.LastRun.Problem)
}
