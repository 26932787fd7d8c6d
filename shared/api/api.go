// Package api is Lowtide's HTTP interface, as a plain http.Handler.
package api

import (
	"net/http"
	"sync/atomic"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"lowtide/shared/apikey"
	"lowtide/shared/compare"
	"lowtide/shared/ratelimit"
	"lowtide/shared/stores"
	"lowtide/shared/stream"
	"lowtide/shared/web"
)

// server has a method for each group of routes, in a file of that name.
type server struct {
	*stores.Stores
	mux *http.ServeMux
	// public routes need no key; admin routes start with /admin and need the admin token.
	public, admin huma.API
	comparisons   *compare.Service
	keys          apikey.Ring
	limiter       *ratelimit.Limiter
	hub           *stream.Hub
	streams       atomic.Int64
	site          *web.Site
}

// New returns all routes, and the site's pages.
func New(clients *stores.Stores) http.Handler {
	s := &server{
		Stores: clients, mux: http.NewServeMux(), comparisons: compare.NewService(clients.Postgres, clients.Redis),
		limiter: ratelimit.New(clients.Redis), hub: stream.NewHub(clients.Postgres),
	}
	s.site = web.New(clients, s.comparisons, s.limiter)
	config := huma.DefaultConfig("Lowtide", "1")
	config.CreateHooks, config.DocsPath, config.SchemasPath = nil, "", ""
	config.Servers = []*huma.Server{{URL: "."}}
	config.Components.Schemas = huma.NewMapRegistry("#/components/schemas/", schemaName)
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{bearer: {Type: "http", Scheme: "bearer"}}
	s.public = humago.New(s.mux, config)
	s.admin = s.adminGroup()
	s.mux.HandleFunc("/", s.notFound)

	s.healthRoutes()
	s.compareRoutes()
	s.productRoutes()
	s.historyRoutes()
	s.changeRoutes()
	s.eventRoutes()
	s.rateRoutes()
	s.alertRoutes()
	s.retailerRoutes()
	s.uploadRoutes()
	s.sourceRoutes()
	s.crawlRoutes()
	s.reviewRoutes()
	s.priceRoutes()
	s.matchRoutes()
	s.deadLetterRoutes()
	s.operationRoutes()
	s.docsRoutes()
	correctSchemas(config.Components.Schemas)
	return s
}
