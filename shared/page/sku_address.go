package page

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
)

// holdsCode reports whether a code stands in an address, other than as part of a longer number.
func holdsCode(address, code string) bool {
	before, after, found := strings.Cut(strings.ToLower(address), strings.ToLower(code))
	return found && hasDigit(code) && leadingDigits(after) == 0 && (before == "" || !isDigit(before[len(before)-1]))
}

var (
	// wholeCode is a path segment that is nothing but a code, and edgeCode one that is part of a slug.
	wholeCode = regexp.MustCompile(`^(?:\d{4,}|[A-Z0-9][A-Z0-9_-]{5,}|[a-zA-Z]{0,4}\d[a-zA-Z0-9]{4,})$`)
	edgeCode  = regexp.MustCompile(`[-_,.](?:p|id|i)?(\d{5,})$|[-_,]([a-zA-Z]{1,4}\d{4,}[a-zA-Z0-9]*)$|^(\d{3,})[-_][a-zA-Z]|[-_](\d{7,})[-_]`)
)

// codeInAddress guesses which part of an address is the product's number.
func codeInAddress(address *url.URL) string {
	for pair := range strings.SplitSeq(address.RawQuery, "&") {
		name, value, _ := strings.Cut(pair, "=")
		if (name == "id" || names.ending(name).has(skuLabel|idLabel)) && isCode(value) {
			return value
		}
	}
	segments := strings.Split(strings.Trim(address.Path, "/"), "/")
	for _, segment := range slices.Backward(segments[max(len(segments)-3, 0):]) {
		if extension := path.Ext(segment); !hasDigit(extension) {
			segment = strings.TrimSuffix(segment, extension)
		}
		if wholeCode.MatchString(segment) && hasDigit(segment) {
			return segment
		}
		if parts := edgeCode.FindStringSubmatch(segment); parts != nil {
			return cmp.Or(parts[1:]...)
		}
	}
	return ""
}
