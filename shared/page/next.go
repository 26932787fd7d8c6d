package page

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"lowtide/shared/offer"
)

// nextPage returns the address of a list's following page on the same site, or nothing.
func (r *reading) nextPage(selector Selector) string {
	if selector != "" {
		link, _ := r.selected(r.document.Selection, selector, func(at int) string {
			return cmp.Or(r.elements[at].attribute("href"), r.addressIn(at))
		})
		return r.onward(link)
	}
	best, bestScore := r.onward(r.meta("next")), 0
	if best != "" {
		return best
	}
	following := strconv.Itoa(pageNumber(r.address.RequestURI()) + 1)
	for _, at := range r.links {
		if score := r.onwardScore(at, following); score > bestScore {
			if link := r.onward(r.elements[at].attribute("href")); link != "" {
				best, bestScore = link, score
			}
		}
	}
	return best
}

func (r *reading) onwardScore(at int, following string) (score int) {
	e, text := &r.elements[at], r.textOf(at)
	own := e.own | r.elements[e.parent].own
	if len(text) > 60 || own.has(disabled) || e.attribute("aria-disabled") == "true" || r.cardAround(at) != nil {
		return 0
	}
	switch {
	case strings.Contains(e.attribute("rel"), "next"):
		return 6
	case signposts.whole(cmp.Or(e.attribute("aria-label"), e.attribute("title")))|signposts.whole(text) != 0:
		score = 3
	case own.has(onward) && len(r.within(int(e.parent), r.links)) == 1 || e.own.has(onward):
		score = 2
	case text == following || text == "›" || text == ">" || text == "→":
		score = 1
	case text != "»":
		return 0
	}
	// Weak signs count only in a pager, or with the following page's number in the address.
	number := pageNumber(e.attribute("href"))
	if strconv.Itoa(number) == following {
		return score + 2
	}
	if around := r.region(at, 0); around.has(pager) && (score > 1 || number == 1) || score == 3 && !around.has(elsewhere) && !strings.Contains(strings.ToLower(text), "more") {
		return score
	}
	return 0
}

var numbered = regexp.MustCompile(`(?i)(?:[?&](?:page|p|pg|paged|pagenumber|currentpage|seite|pagina|sayfa|strona|pagen_1)=|/(?:page|seite|pagina)[/_-]?)(\d{1,6})\b`)

// pageNumber is 1 for an address without one.
func pageNumber(address string) int {
	if parts := numbered.FindStringSubmatch(address); parts != nil {
		number, _ := strconv.Atoi(parts[1])
		return number
	}
	return 1
}

func (r *reading) onward(link string) string {
	link = r.absolute(link)
	if !r.isOnSite(link) || offer.PageOf(link) == offer.PageOf(r.address.String()) {
		return ""
	}
	return link
}
