// Package web_test walks the site in real Chromium, on the demo.
package web_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"lowtide/shared/api"
	"lowtide/shared/config"
	"lowtide/shared/stores"
	"lowtide/tests/rig"
)

// All tests come from one address, so the limit is out of their way.
var demo = &rig.Lowtide{Flags: []string{"--demo"}, Settings: []string{"LOWTIDE_ALERT_WINDOW=1s", "LOWTIDE_RATE_LIMIT=100000"}}

func TestMain(m *testing.M) { rig.Main(m, demo) }

func site() string { return demo.Env["LOWTIDE_URL"] }

const axeVersion = "4.14.1"

// axe is axe-core's script, which the first run fetches from npm.
var axe = sync.OnceValues(func() ([]byte, error) {
	folder := filepath.Join(rig.Root, ".tools", "axe-core-"+axeVersion)
	script := filepath.Join(folder, "node_modules", "axe-core", "axe.min.js")
	if _, err := os.Stat(script); err != nil {
		install := exec.CommandContext(context.Background(), "npm", "install", "--prefix", folder, "--no-audit", "--no-fund", "--ignore-scripts", "axe-core@"+axeVersion)
		if output, err := install.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("install axe-core: %w\n%s", err, output)
		}
	}
	return os.ReadFile(script)
})

// connect gives a test the clients of another instance of the api function.
func connect(t *testing.T, adjust func(*config.Settings)) *stores.Stores {
	return demo.Connect(t, func(settings *config.Settings) {
		settings.RateLimit, settings.SigningSecret = 0, demoFile(t, "signing-secret")
	}, adjust)
}

func demoFile(t *testing.T, name string) string {
	content, err := os.ReadFile(filepath.Join(demo.Data, name))
	require.NoError(t, err)
	return strings.TrimSpace(string(content))
}

func keyOf(t *testing.T, shop *rig.Shop) api.IssuedKey {
	return rig.Call[api.IssuedKey](t, demo, "POST /admin/keys", api.NewKey{Retailer: shop.ID})
}

// script is a client that keeps cookies, follows no redirect and sends whatever it likes.
type script struct {
	*testing.T
	client *http.Client
	site   string
}

type answer struct {
	status int
	header http.Header
	body   string
}

func newScript(t *testing.T, address string) *script {
	jar, err := cookiejar.New(nil)
	require.NoError(t, err)
	return &script{t, &http.Client{Jar: jar, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}, address}
}

// ask makes a request such as "POST /sign-in", with headers as names and values in turn.
func (s *script) ask(request string, form url.Values, headers ...string) answer {
	method, path, _ := strings.Cut(request, " ")
	r, err := http.NewRequestWithContext(s.Context(), method, s.site+path, strings.NewReader(form.Encode()))
	require.NoError(s, err)
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	if host := r.Header.Get("Host"); host != "" {
		r.Host = host
	}
	response, err := s.client.Do(r)
	require.NoError(s, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(s, err)
	return answer{response.StatusCode, response.Header, string(body)}
}

// signIn returns the guard that the session's forms carry.
func (s *script) signIn(secret string) (guard string) {
	entered := s.ask("POST /sign-in", url.Values{"secret": {secret}})
	require.Equal(s, http.StatusSeeOther, entered.status)
	page := s.ask("GET "+strings.TrimPrefix(entered.header.Get("Location"), "."), nil).body
	found := regexp.MustCompile(`name="guard" value="(\w+)"`).FindStringSubmatch(page)
	require.NotNil(s, found, page)
	return found[1]
}
