package api

import (
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/swaggest/swgui"
	"github.com/swaggest/swgui/v5emb"
)

const docsPath = "/docs"

// Every link is relative, because API Gateway puts its stage before each path.
func (s *server) docsRoutes() {
	ui := v5emb.NewHandlerWithConfig(swgui.Config{Title: "Lowtide", SwaggerJSON: "./../openapi.json", BasePath: "docs/", InternalBasePath: docsPath})
	s.mux.Handle("GET "+docsPath, ui)
	s.mux.Handle("GET "+docsPath+"/{asset}", ui)
	s.mux.HandleFunc("GET "+docsPath+"/{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", ".."+docsPath)
		w.WriteHeader(http.StatusMovedPermanently)
	})
}

func forShoppers(operation *huma.Operation) { operation.Tags = []string{"Products"} }

// answers describes a body that its route encodes by itself.
func answers[Body any](s *server, contentType string) func(*huma.Operation) {
	return func(operation *huma.Operation) {
		schemas := s.public.OpenAPI().Components.Schemas
		content := func(contentType string, body reflect.Type) map[string]*huma.MediaType {
			return map[string]*huma.MediaType{contentType: {Schema: schemas.Schema(body, true, "")}}
		}
		operation.Responses = map[string]*huma.Response{
			"200":     {Description: "OK", Content: content(contentType, reflect.TypeFor[Body]())},
			"default": {Description: "Error", Content: content(problemType, reflect.TypeFor[huma.ErrorModel]())},
		}
	}
}

// correctSchemas says what Huma does not: that IDs are strings, and that a pointer to a struct can be null.
func correctSchemas(schemas huma.Registry) {
	for name, schema := range schemas.Map() {
		t := schemas.TypeFromRef("#/components/schemas/" + name)
		if t == nil || t.Kind() != reflect.Struct {
			continue
		}
		for _, field := range reflect.VisibleFields(t) {
			name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
			if property := schema.Properties[name]; property != nil {
				correctProperty(property, field.Type, options)
			}
		}
	}
}

func correctProperty(property *huma.Schema, held reflect.Type, options string) {
	switch {
	case strings.Contains(options, "string"):
		property.Type, property.Format = huma.TypeString, ""
	case property.Items != nil && held.Kind() == reflect.Slice:
		correctProperty(property.Items, held.Elem(), "")
	case property.Ref != "" && held.Kind() == reflect.Pointer && options == "":
		property.AnyOf, property.Ref = []*huma.Schema{{Ref: property.Ref}, {Type: "null", Enum: []any{nil}}}, ""
	}
}
