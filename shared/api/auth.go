package api

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

const bearer = "bearer"

func (s *server) adminGroup() huma.API {
	group := huma.NewGroup(s.public, "/admin")
	group.UseSimpleModifier(func(operation *huma.Operation) {
		operation.Security, operation.Tags = []map[string][]string{{bearer: {}}}, []string{"Admin"}
	})
	group.UseMiddleware(func(ctx huma.Context, next func(huma.Context)) {
		if s.isAdmin(ctx.Header("Authorization")) {
			next(ctx)
			return
		}
		ctx.SetHeader("WWW-Authenticate", "Bearer")
		_ = huma.WriteErr(s.public, ctx, http.StatusUnauthorized, "this route needs the admin token, as Authorization: Bearer TOKEN")
	})
	return group
}

// isAdmin is false for everyone while no token is set.
func (s *server) isAdmin(authorization string) bool {
	given, wanted := sha256.Sum256([]byte(bearerToken(authorization))), sha256.Sum256([]byte(s.Settings.AdminToken))
	return s.Settings.AdminToken != "" && subtle.ConstantTimeCompare(given[:], wanted[:]) == 1
}

func bearerToken(authorization string) string {
	scheme, token, _ := strings.Cut(authorization, " ")
	if !strings.EqualFold(scheme, bearer) {
		return ""
	}
	return token
}
