// Package api is Lowtide's HTTP interface, as a plain http.Handler.
package api

import (
	"net/http"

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
	// public routes need no key; admin routes start with /admin and need the admin token; shop
	// routes start with /retailers and take that retailer's key too.
	public, admin, shop huma.API

	comparisons *compare.Service
	keys        apikey.Ring
	limiter     *ratelimit.Limiter
	hub         *stream.Hub
	seats       *stream.Seats
	site        *web.Site
}

func newServer(clients *stores.Stores) *server {
	s := &server{
		Stores: clients, mux: http.NewServeMux(), comparisons: compare.NewService(clients.Postgres, clients.Redis),
		limiter: ratelimit.New(clients.Redis), hub: stream.NewHub(clients.Postgres), seats: stream.NewSeats(clients.Redis),
	}
	config := huma.DefaultConfig("Lowtide", "1")
	config.CreateHooks, config.DocsPath, config.SchemasPath = nil, "", ""
	config.Servers = []*huma.Server{{URL: "."}}
	config.Components.Schemas = huma.NewMapRegistry("#/components/schemas/", schemaName)
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{bearer: {Type: "http", Scheme: "bearer"}}
	s.public = humago.New(s.mux, config)
	return s
}

// NewEvents returns the event stream alone, which is a function of its own.
func NewEvents(clients *stores.Stores) http.Handler {
	s := newServer(clients)
	s.eventRoutes()
	return s
}

// New returns all routes, and the site's pages.
func New(clients *stores.Stores) http.Handler {
	s := newServer(clients)
	s.admin, s.shop, s.site = s.adminGroup(), s.retailerGroup(), web.New(clients, s.comparisons, s.limiter)
	s.mux.HandleFunc("/", s.notFound)

	s.healthRoutes()
	s.compareRoutes()
	s.productRoutes()
	s.historyRoutes()
	s.changeRoutes()
	s.eventRoutes()
	s.rateRoutes()
	s.alertRoutes()
	s.shopperRoutes()
	s.retailerRoutes()
	s.keyRoutes()
	s.uploadRoutes()
	s.feedRoutes()
	s.sourceRoutes()
	s.pushRoutes()
	s.crawlRoutes()
	s.reviewRoutes()
	s.priceRoutes()
	s.matchRoutes()
	s.deadLetterRoutes()
	s.operationRoutes()
	s.docsRoutes()
	correctSchemas(s.public.OpenAPI().Components.Schemas)
	return s.site.Before(s)
}
