package web

import (
	"regexp"
	"strings"
)

const (
	excerptsShown = 4
	// excerptReach is how many bytes are shown on each side of a price.
	excerptReach = 220
)

// excerpt is a piece of a stored page's source. It is a stranger's HTML, so it is only ever shown as text.
type excerpt struct{ Before, Price, After string }

// aroundPrice finds a plain decimal in a page, with whichever separators the page writes it.
func aroundPrice(source, decimal string) (excerpts []excerpt) {
	whole, fraction, _ := strings.Cut(decimal, ".")
	pattern := strings.Join(strings.Split(whole, ""), `[.,' \x{a0}\x{202f}]?`)
	if hasFraction(decimal) {
		pattern += `(?:[.,]|<[^>]*>)*` + strings.TrimRight(fraction, "0") + `0*`
	} else {
		pattern += `(?:[.,]0+)?`
	}
	for _, at := range regexp.MustCompile(`(?:^|[^\d.,])(`+pattern+`)(?:\D|$)`).FindAllStringSubmatchIndex(source, excerptsShown) {
		from, to := at[2], at[3]
		excerpts = append(excerpts, excerpt{
			strings.ToValidUTF8(source[max(0, from-excerptReach):from], ""), source[from:to],
			strings.ToValidUTF8(source[to:min(len(source), to+excerptReach)], ""),
		})
	}
	return excerpts
}

// storedPage gives the whole source as plain text, which no browser runs.
func (s *Site) storedPage(v *visit) (*page, error) {
	const withinFunctionLimit = 3 << 20
	source, err := s.Bucket.Page(v.ctx, v.Field("key"))
	if err != nil {
		return nil, err
	}
	v.w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = v.w.Write(source[:min(len(source), withinFunctionLimit)])
	return nil, nil
}
