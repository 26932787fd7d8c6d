package trigger

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/config"
	"lowtide/shared/stores"
)

func TestTheStagePrefixIsTheGatewaysNotTheClients(t *testing.T) {
	for _, c := range []struct{ whole, path, prefix string }{
		{"/live/compare", "/compare", "/live"}, {"/live", "/", "/live"}, {"/live/", "/", "/live"}, {"/live/live/", "/live/", "/live"},
		{"/compare", "/compare", ""}, {"/", "/", ""}, {"", "/compare", ""}, {"/a/b/p/caf%C3%A9", "/p/café", "/a/b"},
	} {
		event := events.APIGatewayProxyRequest{Path: c.path, MultiValueHeaders: map[string][]string{"x-forwarded-prefix": {"//elsewhere.example"}}}
		event.RequestContext.Path = c.whole
		assert.Equal(t, []string{c.prefix}, request(t.Context(), &event).Header.Values("X-Forwarded-Prefix"), c.whole)
	}
}

func TestARotatedAdminTokenAppliesWithinAMinute(t *testing.T) {
	var token atomic.Value
	token.Store("first")
	manager := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if token.Load() == "" {
			w.WriteHeader(http.StatusForbidden)
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"SecretString": token.Load()})
	}))
	defer manager.Close()
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": manager.URL, "AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_PROFILE": "", "AWS_EC2_METADATA_DISABLED": "true",
	} {
		t.Setenv(name, value)
	}
	clients, err := stores.Open(t.Context(), config.Settings{AWS: config.AWS{AdminTokenARN: "admin", SigningSecretARN: "signing"}})
	require.NoError(t, err)
	defer clients.Close()
	routes := Rekeyed(clients, func(s *stores.Stores) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, s.Settings.AdminToken, " ", s.Settings.SigningSecret)
		})
	}).(*rekeyed)
	after := func(passed time.Duration, value string) string {
		token.Store(value)
		routes.readAt = routes.readAt.Add(-passed)
		return assert.HTTPBody(routes.ServeHTTP, http.MethodGet, "/", nil)
	}

	assert.Equal(t, "first first", after(0, "second"))
	assert.Equal(t, "second first", after(time.Minute, "second"))
	assert.Equal(t, "second first", after(time.Minute, ""), "a failure to read it locks nobody out")
}
