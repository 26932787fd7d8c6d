package offer

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Untracked is an address without the parameters that would count a fetch as a campaign's visitor.
func Untracked(address url.URL) *url.URL {
	address.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(address.RawQuery, "&"), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return isTracking(strings.ToLower(name))
	}), "&")
	return &address
}

// homePath matches the root, with a language before it or an index file after.
var homePath = regexp.MustCompile(`(?i)^(/[a-z]{2}([-_][a-z]{2})?){0,2}/?((home|index|default)(\.[a-z]+)?/?)?$`)

// LedHome reports whether redirects led from a page to a home page, which is how many shops say that it is gone.
func LedHome(from, to *url.URL) bool {
	isHome := func(address *url.URL) bool {
		return homePath.MatchString(address.Path) && Untracked(*address).RawQuery == "" && routeIn(address.Fragment) == ""
	}
	return isHome(to) && !isHome(from)
}
