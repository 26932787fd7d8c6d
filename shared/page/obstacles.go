package page

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// A page with more text than this, in bytes, is no wall, and one with less than barePage says nothing.
const (
	longestWall = 3000
	barePage    = 300
)

// Blocked reports whether the page is a CAPTCHA or a refusal to serve a robot. A shop's page with a
// CAPTCHA on its newsletter form is not.
func (p *Page) Blocked() bool {
	if len(p.text) > longestWall || len(p.marked()) > 0 || len(p.read(Options{}).mentions) > 0 {
		return false
	}
	if refusals.in(p.title) != 0 {
		return true
	}
	if len(p.links) > 15 {
		return false
	}
	for line := range strings.Lines(p.text) {
		if refusals.in(line) != 0 {
			return true
		}
	}
	return len(p.text) < barePage && p.hasChallenge()
}

func (p *Page) hasChallenge() bool {
	return slices.ContainsFunc(p.elements, func(e element) bool {
		if e.DataAtom == atom.Script { // Any page may load reCAPTCHA for its forms.
			source := e.attribute("src")
			return strings.Contains(source, "captcha-delivery.") || strings.Contains(sourceOf(e.Node), "gokuProps")
		}
		return e.own.has(challenge) && !strings.Contains(e.attribute("class"), "badge") ||
			e.DataAtom == atom.Iframe && names.in(e.attribute("src")).has(challenge)
	})
}

// NeedsScripts reports whether the page is a shell, or has a blank for its price, that JavaScript fills.
func (p *Page) NeedsScripts() bool {
	runs := slices.ContainsFunc(p.scripts, func(at int) bool {
		return p.elements[at].DataAtom == atom.Script && !strings.Contains(p.elements[at].attribute("type"), "json")
	})
	if !runs || slices.ContainsFunc(p.read(Options{}).mentions, func(m mention) bool { return isPositive(m.amount) && !m.cues.has(notThePrice) }) {
		return false
	}
	return len(p.text) < barePage || strings.Contains(p.text, "{{") || slices.ContainsFunc(p.elements, func(e element) bool {
		blank := e.to-e.from < 20 && (e.DataAtom == atom.Div || e.DataAtom == atom.Main || e.DataAtom == atom.Span || e.DataAtom == atom.Ul || e.DataAtom == 0)
		return blank && (e.own.has(priced) || e.DataAtom == atom.Main || e.own.has(mount|productish) && e.attribute("id") != "")
	})
}
