// Package api is Lowtide's HTTP interface, as a plain http.Handler.
package api

import (
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"lowtide/shared/apikey"
	"lowtide/shared/compare"
	"lowtide/shared/stores"
)

// server has a method for each group of routes, in a file of that name.
type server struct {
	*stores.Stores
	mux *http.ServeMux
	// public routes need no key; admin routes start with /admin and need the admin token.
	public, admin huma.API
	comparisons   *compare.Service
	keys          apikey.Ring
}

// New returns all routes.
func New(clients *stores.Stores) http.Handler {
	s := &server{Stores: clients, mux: http.NewServeMux(), comparisons: compare.NewService(clients.Postgres, clients.Redis)}
	config := huma.DefaultConfig("Lowtide", "1")
	config.CreateHooks, config.DocsPath, config.SchemasPath = nil, "", ""
	config.Components.Schemas = huma.NewMapRegistry("#/components/schemas/", schemaName)
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{bearer: {Type: "http", Scheme: "bearer"}}
	s.public = humago.New(s.mux, config)
	s.admin = s.adminGroup()
	s.mux.HandleFunc("/", notFound)

	s.healthRoutes()
	s.compareRoutes()
	s.historyRoutes()
	s.changeRoutes()
	s.alertRoutes()
	s.retailerRoutes()
	s.uploadRoutes()
	s.reviewRoutes()
	s.priceRoutes()
	s.matchRoutes()
	s.deadLetterRoutes()
	return s.mux
}
