package triggers

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestACallTakesTwoTurnsOnlyWhileShoppersAreAbout(t *testing.T) {
	for path, taken := range map[string]int{"/healthz": 1, "/admin/status": 1, "/operator": 1, "/retailers/acme/uploads": 1, "/compare": 2, "/": 2} {
		var visits Visits
		visits.Noting(http.NotFoundHandler()).ServeHTTP(httptest.NewRecorder(), httptest.NewRequestWithContext(t.Context(), http.MethodGet, path, nil))
		turns, free := newTurns(&visits), 0
		require.NoError(t, turns.take(t.Context(), func() error {
			for turns.free.TryAcquire(1) {
				free++
			}
			return nil
		}))
		assert.Equal(t, max(processors-taken, 0), free, path)
	}
}
