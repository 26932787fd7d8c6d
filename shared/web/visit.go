package web

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/bojanz/currency"

	"lowtide/shared/compare"
	"lowtide/shared/config"
	"lowtide/shared/plaintext"
)

// visit is one request. Templates use its exported fields and methods.
type visit struct {
	w        http.ResponseWriter
	r        *http.Request
	ctx      context.Context
	settings *config.Settings
	status   int
	prices   *currency.Formatter
	session  string

	// Root starts every link, so that links hold under a gateway's stage.
	Root string
	// Notice says what has just been done, and Complaint why it has not.
	Notice, Complaint string
	// Role is set once a session has been checked, and so is Retailer for a retailer's.
	Role     role
	Retailer string
	// Market is set on the pages that depend on it.
	Market compare.Market
}

func newVisit(w http.ResponseWriter, r *http.Request, settings *config.Settings) *visit {
	protect(w.Header())
	r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
	return &visit{w: w, r: r, ctx: r.Context(), settings: settings, status: http.StatusOK, prices: formatterFor(r), Root: rootOf(r)}
}

var stagePrefix = regexp.MustCompile(`^(/[\w-]+)+$`)

// rootOf is the prefix that the gateway names, or else the way up from the page.
func rootOf(r *http.Request) string {
	if prefix := r.Header.Get("X-Forwarded-Prefix"); stagePrefix.MatchString(prefix) {
		return prefix + "/"
	}
	return "./" + strings.Repeat("../", max(0, strings.Count(r.URL.EscapedPath(), "/")-1))
}

// Field is what a form or the query gave, as text that any store takes.
func (v *visit) Field(name string) string { return storable(v.r.FormValue(name)) }

// Posted is Field for what no link may fill in.
func (v *visit) Posted(name string) string { return storable(v.r.PostFormValue(name)) }

func storable(text string) string {
	return strings.TrimSpace(plaintext.Storable(text))
}

// number reads an ID or a count. Text that is none gives 0, which names nothing.
func number(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return max(n, 0)
}

// Path is the page's own, from Root.
func (v *visit) Path() string { return strings.TrimPrefix(v.r.URL.EscapedPath(), "/") }

// Under reports whether the page is at a path or below it.
func (v *visit) Under(path string) bool { return strings.HasPrefix(v.Path()+"/", path+"/") }

// Vary links to the first page of this one with other parameters, given as names and values in turn.
func (v *visit) Vary(pairs ...string) string {
	query := v.r.URL.Query()
	query.Del("cursor")
	return v.Root + withQuery(v.Path(), query, pairs...)
}

// withQuery sets more parameters, and leaves out the empty ones.
func withQuery(path string, query url.Values, pairs ...string) string {
	for i := 0; i < len(pairs); i += 2 {
		query.Set(pairs[i], pairs[i+1])
	}
	for name := range query {
		if query.Get(name) == "" {
			query.Del(name)
		}
	}
	if len(query) == 0 {
		return path
	}
	return path + "?" + query.Encode()
}

// Picture is where a browser finds a product's image.
func (v *visit) Picture(address string) string {
	if path := v.ownPath(address); path != address {
		return v.Root + path
	}
	return address
}

// ownPath shortens an address on this server to its path from Root, which holds under any of the server's names.
func (v *visit) ownPath(address string) string {
	return strings.TrimPrefix(address, v.settings.PublicURL+"/")
}

// goTo redirects to a path from Root, where the notice is shown once.
func (v *visit) goTo(path, notice string) (*page, error) {
	if notice != "" {
		v.setCookie(noticeCookie, url.QueryEscape(notice), time.Minute)
	}
	v.w.Header().Set("Location", v.Root+path)
	v.w.WriteHeader(http.StatusSeeOther)
	return nil, nil
}

// done goes back to the page of a form that has been carried out, unless it failed.
func (v *visit) done(notice string, err error) (*page, error) {
	if err != nil {
		return nil, err
	}
	return v.goTo(withQuery(v.Path(), v.r.URL.Query()), notice)
}

// answer gives a page's script JSON, which on failure is {"error": …}.
func (v *visit) answer(body any, err error) (*page, error) {
	if err != nil {
		v.complain(err)
		body = map[string]string{"error": v.Complaint}
	}
	v.w.Header().Set("Content-Type", "application/json")
	v.w.WriteHeader(v.status)
	_ = json.NewEncoder(v.w).Encode(body)
	return nil, nil
}
