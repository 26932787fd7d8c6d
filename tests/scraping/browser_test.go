package scraping_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/crawl"
	"lowtide/tests/rig"
)

const shell = `<!DOCTYPE html><title>Shop</title><div id="app"></div><script src="/app.js"></script>`

// stockByScript serves empty pages, which a script fills from an API.
func (s *site) stockByScript(tiles ...string) {
	s.put("/app.js", `fetch("/api" + location.pathname).then(r => r.text()).then(html => app.innerHTML = html)`)
	s.put("/c/all", shell)
	s.list("/api/c/all", "", tiles...)
}

// sellByScript does the same for the product "a".
func (s *site) sellByScript(price string) {
	s.put("/p/a", shell)
	s.put("/api/p/a", fmt.Sprintf(`<h1>%s</h1><p class="price">$%s</p><button>Add to cart</button>`, s.title("a"), price))
}

func TestAShopThatNeedsJavaScript(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared)
	s.stockByScript("a=10.00", "b=20.00", "c=30.00")
	s.sellByScript("11.00")
	s.sell("b", "21.00")
	s.sell("c", "31.00")

	run := s.first("categories: [SITE/c/all]")
	is(t, run, crawl.Done, 3, 3, 0)
	assert.Equal(t, 2, run.Rendered, "plain HTTP comes first")
	s.shows("a", "11.00")

	// The HTML is the same as before, and the price is not.
	s.sellByScript("12.00")
	is(t, s.scrape(), crawl.Done, 3, 3, 0)
	s.shows("a", "12.00")
}

func TestABrowserTaskThatDiesIsReplacedAndLeavesNoFiles(t *testing.T) {
	t.Parallel()
	// Chromium's socket needs a shorter path than a test's own folder has.
	temporary, err := os.MkdirTemp("", "")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(temporary) })
	files := func() []string { found, _ := filepath.Glob(filepath.Join(temporary, "*hrom*")); return found }
	lowtide := rig.Own(t, allowLoopback, "TMPDIR="+temporary)
	s := newSite(t, lowtide)
	s.stockByScript()
	s.sellByScript("10.00")
	reached := make(chan struct{})
	s.handle("/api/p/a", func(_ http.ResponseWriter, r *http.Request) { close(reached); <-r.Context().Done() })
	s.add("products: [SITE/p/a]\nbrowser: always\ntimeout: 1m")
	<-reached
	s.sellByScript("10.00")

	var task string
	var process int
	require.NoError(t, lowtide.Database(t).QueryRow(t.Context(), `SELECT task FROM crawl_shops WHERE retailer_id = $1`, s.ID).Scan(&task))
	_, err = fmt.Sscanf(task, "process %d", &process)
	require.NoError(t, err)
	require.Len(t, files(), 1)
	require.NoError(t, syscall.Kill(process, syscall.SIGKILL))
	is(t, s.ended(), crawl.Done, 1, 1, 0)
	rig.Eventually(t, func(t *assert.CollectT) { assert.Empty(t, files()) })
}

// proxy forwards plain HTTP for the user "lowtide", and marks what it passes on.
func proxy(t *testing.T, name string) (address string, used *atomic.Int32) {
	used = new(atomic.Int32)
	forward := &httputil.ReverseProxy{Transport: &http.Transport{}, Rewrite: func(r *httputil.ProxyRequest) { r.Out.Header.Set("Via", name) }}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if used.Add(1); r.Header.Get("Proxy-Authorization") != "Basic bG93dGlkZTpzZWNyZXQ=" {
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		forward.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return "http://lowtide:secret@" + server.Listener.Addr().String(), used
}

// deadProxy hangs up on everyone. It keeps its port, so that nothing else comes to listen there.
func deadProxy(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_, _ = io.CopyN(io.Discard, conn, 1)
			_ = conn.Close()
		}
	}()
	return "http://" + listener.Addr().String()
}

func TestAMachineWithProxiesAndNoChromium(t *testing.T) {
	t.Parallel()
	one, usedOne := proxy(t, "one")
	two, usedTwo := proxy(t, "two")
	lowtide := rig.Own(t, allowLoopback, "LOWTIDE_PROXIES="+one+","+deadProxy(t)+","+two, "LOWTIDE_CHROMIUM=/no/such/chromium")
	scripted, s := newSite(t, lowtide), newSite(t, lowtide)
	scripted.stockByScript("a=10.00", "b=20.00", "c=30.00")
	scripted.add("categories: [SITE/c/all]")

	s.stock("/c/all", "", "a=10.00", "b=20.00", "c=30.00", "d=40.00", "e=50.00")
	// One page that seems to need Chromium fails no run, and its category's price stands in.
	s.put("/p/e", shell)
	is(t, s.first("categories: [SITE/c/all]"), crawl.Done, 5, 5, 0)
	s.shows("e", "50.00")
	assert.Empty(t, s.requests(func(v visit) bool { return v.header.Get("Via") == "" }), "nothing goes around the proxies")
	assert.Positive(t, usedOne.Load())
	assert.Positive(t, usedTwo.Load())

	run := scripted.ended()
	assert.Equal(t, crawl.Failed, run.Outcome)
	assert.Contains(t, run.Problem, "the shop needs Chromium")
	assert.Contains(t, run.Problem, "setup.sh --chromium")
}
