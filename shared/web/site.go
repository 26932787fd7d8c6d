// Package web is the site for shoppers, operators and retailers, rendered on the server.
package web

import (
	"net/http"
	"sync/atomic"

	"lowtide/shared/compare"
	"lowtide/shared/problem"
	"lowtide/shared/ratelimit"
	"lowtide/shared/search"
	"lowtide/shared/stores"
)

// Site has a method for each group of pages, in a file of that name.
type Site struct {
	*stores.Stores
	mux         *http.ServeMux
	comparisons *compare.Service
	searches    *search.Service
	limiter     *ratelimit.Limiter
	keptHome    atomic.Pointer[keptHome]
}

// handler returns the page to show, or nil if it has answered in another way.
type handler func(*visit) (*page, error)

// New returns the site. It reads no template and no asset before one is asked for.
func New(clients *stores.Stores, comparisons *compare.Service, limiter *ratelimit.Limiter) *Site {
	s := &Site{Stores: clients, mux: http.NewServeMux(), comparisons: comparisons, searches: search.NewService(clients.Postgres), limiter: limiter}
	s.mux.HandleFunc("GET /assets/{name}", serveAsset)
	s.mux.HandleFunc("GET /robots.txt", serveRobots)
	s.route("GET /{$}", s.home)
	s.route("GET /search", s.search)
	s.route("GET /p/{id}", s.product)
	s.route("POST /p/{id}", form(s.watch, s.product))
	s.route("GET /live", s.live)
	s.route("GET /live/products", s.liveProducts)
	s.alertPages()
	s.sessionPages()
	s.operatorPages()
	s.retailerPages()
	return s
}

// Before serves the site's pages, and hands any other request on.
func (s *Site) Before(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, pattern := s.mux.Handler(r); pattern != "" {
			s.mux.ServeHTTP(w, r)
		} else {
			next.ServeHTTP(w, r)
		}
	})
}

// NotFound answers a browser that asked for no known page.
func (s *Site) NotFound(w http.ResponseWriter, r *http.Request) {
	s.serve(w, r, func(*visit) (*page, error) { return nil, problem.NotFound.Errorf("there is no page at this address") })
}

func (s *Site) route(pattern string, handle handler) {
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { s.serve(w, r, s.guarded(handle)) })
}

func (s *Site) serve(w http.ResponseWriter, r *http.Request, handle handler) {
	v := newVisit(w, r, &s.Settings)
	shown, err := handle(v)
	if err != nil {
		v.complain(err)
		shown, v.Complaint = &page{template: "error", Title: errorTitle(v.status), Data: v.Complaint}, ""
	}
	if shown != nil {
		v.render(shown)
	}
}

// form does what a form asks. If that is refused, it shows the form's page again, with the reason.
func form(act, show handler) handler {
	return func(v *visit) (*page, error) {
		shown, err := act(v)
		if !isShown(err) {
			return shown, err
		}
		v.complain(err)
		return show(v)
	}
}
