// Package polite fetches other people's pages: under an honest name, within robots.txt, and at one
// rate for each host across all instances. Nothing here can be turned off.
package polite

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/publicsuffix"

	"lowtide/shared/pace"
)

// Token is the name by which robots.txt addresses Lowtide.
const Token = "Lowtide"

// DefaultGap is the time between requests to a host that has agreed to nothing else.
const DefaultGap = time.Second

// UserAgent says who is asking and, if there is a contact, whom to tell to stop.
func UserAgent(contact string) string {
	if contact != "" {
		contact = "; +" + contact
	}
	return Token + "/1.0 (price comparison bot" + contact + ")"
}

// Web is what all fetching shares.
type Web struct {
	// Transport must refuse private networks.
	Transport http.RoundTripper
	Turns     pace.Turns
	Robots    RobotsStore
	UserAgent string
}

// Visitor fetches at one pace, and remembers the robots.txt files that it has read. Keep it for
// minutes, not days. Its methods can be called at once.
type Visitor struct {
	*Web
	// Gap is the least time between requests to a host; its Crawl-delay can make that longer.
	Gap time.Duration
	// Sites, if there are any, are the only ones that have agreed to a Gap below the default.
	Sites map[string]bool
	// Timeout limits one request, with its body but without the wait for its turn.
	Timeout time.Duration
	// RobotsSince is how recent a stored robots.txt must be, if a day old is too old.
	RobotsSince time.Time

	origins sync.Map
}

// Refusal is a reason why asking again will not help.
type Refusal struct{ error }

func (r Refusal) Unwrap() error { return r.error }

// Refuse makes a Refusal.
func Refuse(reason string) error { return Refusal{errors.New(reason)} }

// ErrDisallowed is the refusal of an address that robots.txt forbids.
var ErrDisallowed = Refuse("robots.txt disallows it")

// Unreachable is a site's failure to answer. An error of neither kind is Lowtide's own, or *pace.Later.
type Unreachable struct{ error }

func (u Unreachable) Unwrap() error { return u.error }

// Outage makes an Unreachable.
func Outage(reason string) error { return Unreachable{errors.New(reason)} }

// Host names what shares a rate: an address's host, with its port if that is unusual.
func Host(address *url.URL) string {
	host := strings.TrimPrefix(strings.TrimSuffix(strings.ToLower(address.Hostname()), "."), "www.")
	if port := address.Port(); port != "" && port != "80" && port != "443" {
		return host + ":" + port
	}
	return host
}

// Site is what one shop's terms cover: a registered domain with all its subdomains.
func Site(address *url.URL) string {
	_, notNumeric := netip.ParseAddr(address.Hostname())
	if domain, err := publicsuffix.EffectiveTLDPlusOne(strings.ToLower(address.Hostname())); err == nil && notNumeric != nil {
		return domain
	}
	return Host(address)
}

// isReserved reports whether a host has one of the names that are set aside for examples and tests.
func isReserved(address *url.URL) bool {
	host := "." + strings.TrimSuffix(strings.ToLower(address.Hostname()), ".")
	return slices.ContainsFunc([]string{".example", ".test", ".invalid", ".example.com", ".example.net", ".example.org"},
		func(suffix string) bool { return strings.HasSuffix(host, suffix) })
}

// LeaveAlone keeps every instance from a host for a while.
func (w *Web) LeaveAlone(ctx context.Context, address *url.URL, pause time.Duration) error {
	return w.Turns.DeferTurns(ctx, turnName(address), pause)
}

func turnName(address *url.URL) string { return "host:" + Host(address) }

// GapAt is the time between requests at an address's origin, as far as its robots.txt has been read.
func (v *Visitor) GapAt(address *url.URL) time.Duration {
	gap := cmp.Or(v.Gap, DefaultGap)
	if v.Sites != nil && !v.Sites[Site(address)] {
		gap = max(gap, DefaultGap)
	}
	return max(gap, time.Duration(v.originOf(address).delay.Load()))
}
