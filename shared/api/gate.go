package api

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"lowtide/shared/ratelimit"
)

// ServeHTTP is what every request passes before its route: CORS, then the rate limit.
func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// That is how `curl -d` labels JSON.
	if r.Header.Get("Content-Type") == "application/x-www-form-urlencoded" {
		r.Header.Set("Content-Type", jsonType)
	}
	if allowOtherSites(w, r) && s.withinLimit(w, r) {
		joinRepeats(r.URL)
		s.mux.ServeHTTP(w, r)
	}
}

// joinRepeats reads kind=a&kind=b as kind=a,b, where the router would ignore all but the first.
func joinRepeats(address *url.URL) {
	if !strings.Contains(address.RawQuery, "&") {
		return
	}
	query := address.Query()
	for _, name := range []string{"product_id", "gtin", "retailer", "availability", "kind"} {
		if values := query[name]; len(values) > 1 {
			query.Set(name, strings.Join(values, ","))
			address.RawQuery = query.Encode()
		}
	}
}

var (
	anyOrigin      = []string{"*"}
	exposedHeaders = []string{"ETag, Retry-After, RateLimit-Limit, RateLimit-Remaining, RateLimit-Reset"}
)

// allowOtherSites lets any page's scripts use the public reads. It reports false once it has answered a preflight.
func allowOtherSites(w http.ResponseWriter, r *http.Request) bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	if !slices.Contains([]string{"compare", "products", "events", "rates", "openapi.json", "healthz"}, first) {
		return true
	}
	header := w.Header()
	header["Access-Control-Allow-Origin"], header["Access-Control-Expose-Headers"] = anyOrigin, exposedHeaders
	if r.Method != http.MethodOptions {
		return true
	}
	header.Set("Access-Control-Allow-Methods", "GET, POST")
	header.Set("Access-Control-Allow-Headers", "Authorization, Content-Type, If-None-Match, Last-Event-ID")
	header.Set("Access-Control-Max-Age", "86400")
	w.WriteHeader(http.StatusNoContent)
	return false
}

// client names whose limits a request counts against. A key that is unknown, or that cannot be looked
// up just now, is no identity: such a request counts against its address.
func (s *server) client(r *http.Request) (name string, who Caller) {
	if who, _ = s.caller(r.Context(), r.Header.Get("Authorization")); who.Admin || who.KeyID != 0 {
		return "key-" + strconv.FormatInt(who.KeyID, 10), who
	}
	return ratelimit.ClientAddress(r, s.Settings.TrustedProxies), who
}

// withinLimit reports false once it has refused the request.
func (s *server) withinLimit(w http.ResponseWriter, r *http.Request) bool {
	if r.URL.Path == "/healthz" || r.URL.Path == docsPath || strings.HasPrefix(r.URL.Path, docsPath+"/") {
		return true
	}
	client, who := s.client(r)
	limit := cmp.Or(who.RateLimit, s.Settings.RateLimit)
	if who.Admin || limit == 0 {
		return true
	}
	decision := s.limiter.Take(r.Context(), client, limit, time.Now())
	wait := strconv.Itoa(max(1, int((decision.ResetIn+time.Second-1)/time.Second)))
	header := w.Header()
	header["Ratelimit-Limit"], header["Ratelimit-Remaining"], header["Ratelimit-Reset"] =
		[]string{strconv.Itoa(limit)}, []string{strconv.Itoa(decision.Remaining)}, []string{wait}
	if !decision.Allowed {
		header.Set("Retry-After", wait)
		writeProblem(w, http.StatusTooManyRequests, fmt.Sprintf("the limit is %d requests a minute; try again in %s s", limit, wait))
	}
	return decision.Allowed
}
