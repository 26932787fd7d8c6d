// Package sources_test polls APIs that the tests serve on loopback.
package sources_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"lowtide/shared/source"
	"lowtide/tests/rig"
)

const allowLoopback = "LOWTIDE_ALLOW_NETWORKS=127.0.0.1/32"

var shared = &rig.Lowtide{Settings: []string{allowLoopback, "LOWTIDE_ALERT_WINDOW=1s"}}

func TestMain(m *testing.M) { rig.Main(m, shared) }

type object = map[string]any

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	return server.URL
}

func answer(w http.ResponseWriter, status int, body any) {
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

// definition writes a source's file. The source has its shop's ID, and API stands for its address.
func definition(t *testing.T, shop *rig.Shop, address, text string) string {
	path := filepath.Join(t.TempDir(), "source.yaml")
	text = "id: " + shop.ID + "\nretailer: " + shop.ID + "\n" + strings.ReplaceAll(text, "API", address)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// add polls a source until the test ends.
func add(t *testing.T, lowtide *rig.Lowtide, shop *rig.Shop, address, text string) {
	lowtide.Run(t, "source", "add", definition(t, shop, address, text))
	t.Cleanup(func() { _, _, _ = lowtide.Try("source", "remove", shop.ID) })
}

func status(t require.TestingT, lowtide *rig.Lowtide, shop *rig.Shop) source.Status {
	return rig.Call[source.Status](t, lowtide, "GET /admin/sources/"+shop.ID, nil)
}
