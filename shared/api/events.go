package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"lowtide/shared/change"
	"lowtide/shared/compare"
	"lowtide/shared/problem"
	"lowtide/shared/stream"
)

const (
	eventStreamType = "text/event-stream"
	// sendPatience is how long a client may take nothing before it is dropped. It can resume.
	sendPatience = 30 * time.Second
)

type eventsInput struct {
	LastEventID string        `header:"Last-Event-ID" doc:"The last id received; it overrides since"`
	Since       string        `query:"since" default:"now" doc:"A time (RFC 3339), an event's id or a next_cursor of /products/changes"`
	Products    []string      `query:"product_id" maxItems:"100" doc:"Only these products"`
	Retailers   []string      `query:"retailer" maxItems:"100" doc:"Only these retailers"`
	Kinds       []change.Kind `query:"kind" enum:"listed,price,availability,moved,withdrawn" doc:"Only these kinds of change"`
}

func (s *server) eventRoutes() {
	route(s.public, "GET /events/products", "Stream changes", s.events, forShoppers, answers[change.Record](s, eventStreamType), func(operation *huma.Operation) {
		operation.Description = "Server-Sent Events. Each event's data is one change."
		operation.Middlewares = append(operation.Middlewares, s.seated)
	})
}

// seated keeps one client from taking all the streams that there are.
func (s *server) seated(call huma.Context, next func(huma.Context)) {
	r, w := humago.Unwrap(call)
	client, who := s.client(r)
	limit := s.Settings.StreamLimit
	if who.Admin {
		limit = 0
	}
	switch leave, err := s.seats.Take(r.Context(), client, limit); {
	case errors.Is(err, stream.ErrTooMany):
		w.Header().Set("Retry-After", "10")
		writeProblem(w, http.StatusTooManyRequests, fmt.Sprintf("the limit is %d streams at once; close one, which can take a minute to count, or follow /products/changes", limit))
	case err != nil:
		writeProblem(w, http.StatusServiceUnavailable, "this server has as many streams as it takes; try again shortly, or follow /products/changes")
	default:
		defer leave()
		next(call)
	}
}

func (s *server) events(ctx context.Context, in *eventsInput) (*huma.StreamResponse, error) {
	filter, err := s.eventFilter(ctx, in)
	if err != nil {
		return nil, err
	}
	cursor, err := s.cursor(ctx, cmp.Or(in.LastEventID, in.Since))
	if problem.Invalid.Is(err) && in.LastEventID != "" {
		return nil, problem.Invalid.Errorf("Last-Event-ID: %.60q is not the id of an event", in.LastEventID)
	} else if err != nil {
		return nil, err
	}
	// A cursor that is too old must fail while there is still a status to say so.
	if _, err := s.Postgres.Changes(ctx, cursor, 1); err != nil {
		return nil, err
	}
	return &huma.StreamResponse{Body: func(call huma.Context) {
		_, w := humago.Unwrap(call)
		s.stream(ctx, w, cursor, filter)
	}}, nil
}

func (s *server) eventFilter(ctx context.Context, in *eventsInput) (stream.Filter, error) {
	filter := stream.Filter{Retailers: in.Retailers, Kinds: in.Kinds}
	for _, text := range in.Products {
		asked, err := compare.ParseID(text)
		if err != nil {
			return filter, err
		}
		current, err := s.Postgres.FindProduct(ctx, asked)
		if err != nil {
			return filter, err
		}
		filter.Products = append(filter.Products, asked.ID, current)
	}
	return filter, nil
}

func (s *server) stream(ctx context.Context, w http.ResponseWriter, cursor change.Cursor, filter stream.Filter) {
	w.Header().Set("Content-Type", eventStreamType)
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Accel-Buffering", "no")
	control := http.NewResponseController(w)
	var unsent error
	err := s.hub.Follow(ctx, cursor, filter, func(text []byte) error {
		_ = control.SetWriteDeadline(time.Now().Add(sendPatience)) // Lambda has no such deadline, and needs none.
		_, err := w.Write(text)
		unsent = errors.Join(err, control.Flush())
		return unsent
	})
	if unsent == nil && ctx.Err() == nil {
		slog.WarnContext(ctx, "an event stream ended early", "error", err)
	}
}
