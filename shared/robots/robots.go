// Package robots reads robots.txt as RFC 9309 defines it, with the usual Crawl-delay and Sitemap.
package robots

import (
	"bytes"
	"cmp"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// Path is where every origin keeps the file.
const Path = "/robots.txt"

// MaxBytes is how much of a file counts. The RFC asks for at least 500 KiB.
const MaxBytes = 512 << 10

const maxDelay = 24 * time.Hour

// Rules are what a file says to one crawler. The zero value allows everything.
type Rules struct {
	// Delay is the time that the site wants between requests.
	Delay    time.Duration
	Sitemaps []string
	rules    []rule
}

// Parse returns the rules of all groups that name a product token or, if none does, of those for "*".
// It skips the lines that it cannot read.
func Parse(file []byte, token string) Rules {
	var named, anyone Rules
	var sitemaps []string
	var isNamed, forUs, forAnyone, inRules bool
	for _, line := range linesOf(file) {
		line, _, _ = strings.Cut(line, "#")
		key, value, found := strings.Cut(line, ":")
		if !found {
			continue
		}
		switch key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value); key {
		case "user-agent":
			if inRules {
				forUs, forAnyone, inRules = false, false, false
			}
			forUs = forUs || strings.EqualFold(productToken(value), token)
			forAnyone = forAnyone || value == "*" || strings.HasPrefix(value, "* ")
			isNamed = isNamed || forUs
		case "sitemap":
			sitemaps = append(sitemaps, value)
		default:
			// Only a rule ends a group's list of names; the RFC lets no other record do so.
			inRules = inRules || key == "allow" || key == "disallow"
			if forUs {
				named.add(key, value)
			} else if forAnyone {
				anyone.add(key, value)
			}
		}
	}
	if !isNamed {
		named = anyone
	}
	named.Sitemaps = sitemaps
	return named
}

// linesOf drops a line that the limit cuts, since half an Allow allows more than the whole.
func linesOf(file []byte) []string {
	if len(file) > MaxBytes {
		file = file[:bytes.LastIndexAny(file[:MaxBytes], "\r\n")+1]
	}
	return strings.FieldsFunc(strings.TrimPrefix(string(file), "\uFEFF"), func(r rune) bool { return r == '\r' || r == '\n' })
}

// productToken is the name without a version, as in "Lowtide/1.0".
func productToken(agent string) string {
	rest := strings.TrimLeftFunc(agent, func(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || r == '-' || r == '_' })
	return agent[:len(agent)-len(rest)]
}

func (r *Rules) add(key, value string) {
	switch key {
	case "allow", "disallow":
		if value != "" {
			r.rules = append(r.rules, newRule(value, key == "allow"))
		}
	case "crawl-delay":
		if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
			r.Delay = max(r.Delay, time.Duration(min(seconds, maxDelay.Seconds())*float64(time.Second)))
		}
	}
}

// Allows reports whether an address may be fetched. The longest rule that matches decides, and Allow wins a tie.
func (r *Rules) Allows(address *url.URL) bool {
	target := cmp.Or(address.EscapedPath(), "/")
	if address.RawQuery != "" || address.ForceQuery {
		target += "?" + address.RawQuery
	}
	if target = normalize(target); target == Path {
		return true
	}
	winner := rule{allows: true}
	for _, candidate := range r.rules {
		if (candidate.length > winner.length || candidate.length == winner.length && candidate.allows) && candidate.matches(target) {
			winner = candidate
		}
	}
	return winner.allows
}
