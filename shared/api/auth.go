package api

import (
	"context"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"lowtide/shared/apikey"
)

const bearer = "bearer"

// Caller is who made a request. It is zero for no key, and for one that is unknown or revoked.
type Caller struct {
	Admin    bool
	KeyID    int64
	Retailer string
	// RateLimit is the key's own requests a minute, or zero for the deployment's.
	RateLimit int
}

// caller is cheap enough for every request, and may honour a revoked key for two seconds more.
func (s *server) caller(ctx context.Context, authorization string) (Caller, error) {
	return s.identify(ctx, authorization, 2*time.Second)
}

func (s *server) identify(ctx context.Context, authorization string, maxAge time.Duration) (Caller, error) {
	if s.isAdmin(authorization) {
		return Caller{Admin: true}, nil
	}
	key, err := s.keys.Find(ctx, s.Postgres, bearerToken(authorization), maxAge)
	return Caller{KeyID: key.ID, Retailer: key.Retailer, RateLimit: key.RateLimit}, err
}

func (s *server) adminGroup() huma.API {
	return s.guardedGroup("/admin", "Admin", "the admin token", func(huma.Context, Caller) bool { return false })
}

// retailerGroup holds the routes that a retailer's own key opens.
func (s *server) retailerGroup() huma.API {
	return s.guardedGroup("/retailers", "Retailers", "that retailer's key or the admin token", func(ctx huma.Context, who Caller) bool {
		return who.Retailer != "" && who.Retailer == ctx.Param("retailer")
	})
}

// guardedGroup admits the admin, and the keys that admits accepts. It looks each key up afresh.
func (s *server) guardedGroup(prefix, tag, needs string, admits func(huma.Context, Caller) bool) huma.API {
	group := huma.NewGroup(s.public, prefix)
	group.UseSimpleModifier(func(operation *huma.Operation) {
		operation.Security, operation.Tags = []map[string][]string{{bearer: {}}}, []string{tag}
	})
	group.UseMiddleware(func(ctx huma.Context, next func(huma.Context)) {
		switch who, err := s.identify(ctx.Context(), ctx.Header("Authorization"), 0); {
		case err != nil:
			slog.ErrorContext(ctx.Context(), "cannot look up a key", "error", err)
			_ = huma.WriteErr(s.public, ctx, http.StatusServiceUnavailable, "the key cannot be checked; try again shortly")
		case who.Admin || admits(ctx, who):
			next(ctx)
		case who.KeyID != 0:
			_ = huma.WriteErr(s.public, ctx, http.StatusForbidden, "this key does not open this route, which needs "+needs)
		default:
			ctx.SetHeader("WWW-Authenticate", "Bearer")
			_ = huma.WriteErr(s.public, ctx, http.StatusUnauthorized, "this route needs "+needs+", as Authorization: Bearer TOKEN")
		}
	})
	return group
}

func (s *server) isAdmin(authorization string) bool {
	return apikey.IsAdmin(bearerToken(authorization), s.Settings.AdminToken)
}

func bearerToken(authorization string) string {
	scheme, token, _ := strings.Cut(authorization, " ")
	if !strings.EqualFold(scheme, bearer) {
		return ""
	}
	return token
}
