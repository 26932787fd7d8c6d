package web

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"lowtide/shared/alert"
	"lowtide/shared/ratelimit"
)

const (
	maxFormBytes = 256 << 10
	// pagesPerRequest makes the allowance of pages, which is apart from the API's, that many times as large.
	pagesPerRequest = 6

	// Pictures come from retailers' own servers. Nothing else comes from anywhere but here.
	policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' https: http:; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'; connect-src 'self'"
)

var (
	otherSites http.CrossOriginProtection

	errForged = &refusal{http.StatusForbidden, "this form did not come from a current page of this site; go back, reload the page and try again"}
)

// guarded refuses forms that other sites send, and clients that ask too often.
func (s *Site) guarded(handle handler) handler {
	return func(v *visit) (*page, error) {
		// Mail providers send many people's unsubscribes from a few addresses, and the link is the proof.
		if strings.HasPrefix(v.r.URL.Path, alert.Unsubscribe.Path()) {
			return handle(v)
		}
		if otherSites.Check(v.r) != nil {
			return nil, errForged
		}
		if err := s.allow(v, "pages-", pagesPerRequest*s.Settings.RateLimit); err != nil {
			return nil, err
		}
		return handle(v)
	}
}

// allow counts a visit against one of its client's allowances, where a limit of 0 is none.
func (s *Site) allow(v *visit, allowance string, limit int) error {
	if limit == 0 {
		return nil
	}
	decision := s.limiter.Take(v.ctx, allowance+ratelimit.ClientAddress(v.r, s.Settings.TrustedProxies), limit, time.Now())
	if decision.Allowed {
		return nil
	}
	wait := int(decision.ResetIn/time.Second) + 1
	v.w.Header().Set("Retry-After", strconv.Itoa(wait))
	return &refusal{http.StatusTooManyRequests, fmt.Sprintf("that was a lot of requests; try again in %d seconds", wait)}
}

func protect(header http.Header) {
	header.Set("Content-Security-Policy", policy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	// The address of a shopper's page is its key, so none may reach another site or a cache.
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
}
