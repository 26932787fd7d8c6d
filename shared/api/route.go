package api

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/segmentio/encoding/json"

	"lowtide/shared/problem"
)

const jsonType, problemType = "application/json", "application/problem+json"

// reply is a response with a JSON body.
type reply[T any] struct{ Body T }

// List is the body of a response with several things.
type List[T any] struct {
	Data []T `json:"data"`
}

func ok[T any](body T, err error) (*reply[T], error) { return &reply[T]{Body: body}, err }

func list[T any](data []T, err error) (*reply[List[T]], error) {
	if data == nil {
		data = []T{}
	}
	return ok(List[T]{Data: data}, err)
}

// readyJSON is a body that is already encoded.
type readyJSON struct {
	ContentType string `header:"Content-Type" hidden:"true"`
	Body        []byte
}

// readyList is a List of encoded values, followed by more of the object's fields.
func readyList(values [][]byte, more string) *readyJSON {
	return &readyJSON{ContentType: jsonType, Body: slices.Concat([]byte(`{"data":[`), bytes.Join(values, []byte{','}), []byte(`]`+more+`}`))}
}

type idInput struct {
	ID int64 `path:"id"`
}

type textIDInput struct {
	ID string `path:"id"`
}

// route registers a handler under a pattern such as "GET /compare".
func route[In, Out any](group huma.API, pattern, summary string, handle func(context.Context, *In) (*Out, error), options ...func(*huma.Operation)) {
	method, address, _ := strings.Cut(pattern, " ")
	operation := huma.Operation{Method: method, Path: address, Summary: summary, OperationID: strings.ReplaceAll(strings.ToLower(summary), " ", "-")}
	for _, option := range options {
		option(&operation)
	}
	huma.Register(group, operation, func(ctx context.Context, in *In) (*Out, error) {
		out, err := handle(ctx, in)
		if err != nil {
			return nil, explain(ctx, pattern, err)
		}
		return out, nil
	})
}

func created(operation *huma.Operation) { operation.DefaultStatus = http.StatusCreated }

// explain shows the caller a problem that is theirs. Anything else goes to the log alone.
func explain(ctx context.Context, pattern string, err error) error {
	if known, is := errors.AsType[*problem.Error](err); is {
		return huma.NewError(known.Kind.Status(), known.Message)
	}
	if _, is := errors.AsType[huma.StatusError](err); is {
		return err
	}
	if ctx.Err() == nil {
		slog.ErrorContext(ctx, "a request failed", "route", pattern, "error", err)
	}
	return huma.Error503ServiceUnavailable("a service behind this route failed; try again shortly")
}

// Huma answers bad input with 422 and a general message. Ours is a 400 whose detail names the parameter.
func init() {
	standard := huma.NewError
	huma.NewError = func(status int, message string, causes ...error) huma.StatusError {
		if status == http.StatusUnprocessableEntity {
			status = http.StatusBadRequest
			if detail, is := errors.AsType[*huma.ErrorDetail](errors.Join(causes...)); is {
				message = strings.TrimPrefix(detail.Location, "query.") + ": " + detail.Message
			}
		}
		// Huma quotes the part of the body that it objects to, which can hold credentials.
		for _, cause := range causes {
			if detail, is := errors.AsType[*huma.ErrorDetail](cause); is && strings.HasPrefix(detail.Location, "body") {
				detail.Value = nil
			}
		}
		return standard(status, message, causes...)
	}
}

func (s *server) notFound(w http.ResponseWriter, r *http.Request) {
	if strings.HasPrefix(r.Header.Get("Accept"), "text/html") {
		s.site.NotFound(w, r)
		return
	}
	writeProblem(w, http.StatusNotFound, "there is no route "+r.Method+" "+r.URL.Path+"; "+docsPath+" lists them all")
}

func writeProblem(w http.ResponseWriter, status int, detail string) {
	w.Header().Set("Content-Type", problemType)
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(huma.NewError(status, detail))
}

// schemaName puts the package first, also that of a List's items, since several have a Status or a Listing.
func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	name := huma.DefaultSchemaNamer(t, hint)
	if t.PkgPath() == "" {
		return name
	}
	if _, item, generic := strings.Cut(t.Name(), "["); generic {
		name = "List." + path.Base(strings.TrimRight(item, "]{} "))
	}
	return path.Base(t.PkgPath()) + "." + name
}
