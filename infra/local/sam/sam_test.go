package sam_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide"
	"lowtide/infra/local/sam"
)

func TestTheTemplatesRoutesLeadEachRequestToOneFunction(t *testing.T) {
	functions, err := sam.Functions(lowtide.Template)
	require.NoError(t, err)
	gateway := http.NewServeMux()
	for _, function := range functions {
		require.NotEmpty(t, function.Triggers, function.Name)
		for _, trigger := range function.Triggers {
			if trigger.Type == sam.HTTP {
				gateway.Handle(trigger.Route(), http.RedirectHandler("/"+function.Name, http.StatusFound))
			}
		}
	}
	for path, function := range map[string]string{"/": "/api", "/compare": "/api", "/products/1/history": "/api", "/events/products": "/event-stream"} {
		answer := httptest.NewRecorder()
		gateway.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, path, nil))
		assert.Equal(t, function, answer.Header().Get("Location"), path)
	}
}
