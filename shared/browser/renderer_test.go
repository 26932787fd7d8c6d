package browser_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/browser"
	"lowtide/shared/crawl"
	"lowtide/shared/polite"
	"lowtide/shared/polite/politetest"
)

var renderer *browser.Renderer

func TestMain(m *testing.M) {
	started, stop, err := browser.NewRenderer(context.Background(), browser.Options{}, polite.UserAgent(""))
	if renderer = started; err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
	defer stop()
	m.Run()
}

// tally counts what a test's servers were sent.
type tally struct {
	mutex  sync.Mutex
	counts map[string]int
}

func (t *tally) add(what string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.counts == nil {
		t.counts = map[string]int{}
	}
	t.counts[what]++
}

func (t *tally) all() map[string]int {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return maps.Clone(t.counts)
}

// serve answers each path with its text, in which "-> address" is a redirect, and others with 404.
func serve(t *testing.T, files map[string]string) (string, *tally) {
	asked := &tally{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked.add(r.URL.Path)
		assert.Equal(t, polite.UserAgent(""), r.UserAgent())
		text, found := files[r.URL.Path]
		target, redirects := strings.CutPrefix(text, "-> ")
		w.Header().Set("Content-Type", map[bool]string{false: "text/html", true: "text/javascript"}[strings.HasSuffix(r.URL.Path, ".js")])
		switch {
		case redirects:
			http.Redirect(w, r, target, http.StatusFound)
		case text == "403":
			w.WriteHeader(http.StatusForbidden)
		case r.Method == http.MethodPost:
			body, _ := io.ReadAll(r.Body)
			fmt.Fprint(w, text, " ", string(body), " ", r.Header.Get("Cookie"))
		case found:
			w.Header().Set("Set-Cookie", "market=us")
			fmt.Fprint(w, text)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, asked
}

// render takes a page for finished once its body has a price.
func render(t *testing.T, address string, limit time.Duration) (*polite.Answer, error) {
	visitor := politetest.Visitor(politetest.Web())
	parsed, err := url.Parse(address)
	require.NoError(t, err)
	plain, err := visitor.Do(t.Context(), polite.Request{URL: parsed, MaxBytes: 1 << 20})
	require.NoError(t, err)
	return renderer.Render(t.Context(), crawl.RenderJob{Plain: plain, Visitor: visitor, Limit: limit, HasOffers: func(a *polite.Answer) bool {
		return bytes.Contains(a.Body, []byte("<body>$"))
	}})
}

const ample = 90 * time.Second

func TestScriptsFetchWhatTheyNeedAndNothingForbidden(t *testing.T) {
	shop, asked := serve(t, map[string]string{
		"/robots.txt": "User-agent: *\nDisallow: /private",
		"/p":          `<link rel=stylesheet href=/look.css><img src=/big.jpg><script src=/app.js></script><iframe src=/private/frame></iframe>`,
		"/app.js": `alert("welcome"); fetch("/private/cart"); fetch("/moved"); new Worker("/worker.js");
			setInterval(() => fetch("/poll?" + Date.now()).catch(() => {}), 100);
			fetch("/price", {method: "POST", body: "kettle"}).then(r => r.text()).then(text => setTimeout(() => document.body.innerHTML = text, 700))`,
		"/worker.js": `fetch("/private/worker"); fetch("/from-worker")`,
		"/moved":     "-> /private/moved",
		"/price":     "$45",
	})
	for range 2 {
		answer, err := render(t, shop+"/p", ample)
		require.NoError(t, err)
		assert.Contains(t, string(answer.Body), "<body>$45 kettle market=us</body>")
	}
	counts := asked.all()
	assert.Equal(t, []string{"/app.js", "/from-worker", "/moved", "/p", "/poll", "/price", "/robots.txt", "/worker.js"}, slices.Sorted(maps.Keys(counts)))
	assert.Equal(t, 1, counts["/app.js"], "a script is fetched once for a batch")
	assert.Equal(t, 2, counts["/p"], "the page is not fetched again to be rendered")
}

func TestARedirectByScriptIsFollowedWithinRobots(t *testing.T) {
	shop, asked := serve(t, map[string]string{
		"/robots.txt": "User-agent: *\nDisallow: /private",
		"/old":        `<script>location = "/new"</script>`, "/new": "$5",
		"/sly": `<script>location = "/private"</script>`, "/lost": `<script>location = "/nothing"</script>`,
	})
	answer, err := render(t, shop+"/old", ample)
	require.NoError(t, err)
	assert.Equal(t, shop+"/new", answer.URL.String())
	answer, err = render(t, shop+"/lost", ample)
	require.NoError(t, err)
	assert.Equal(t, http.StatusNotFound, answer.Status)
	_, err = render(t, shop+"/sly", ample)
	require.ErrorIs(t, err, polite.ErrDisallowed)
	assert.NotContains(t, asked.all(), "/private")
}

func TestAPageWhosePriceIsRefusedCountsAsRefused(t *testing.T) {
	shop, _ := serve(t, map[string]string{"/p": `<script>fetch("/price")</script>`, "/price": "403"})
	answer, err := render(t, shop+"/p", ample)
	require.NoError(t, err)
	assert.Equal(t, http.StatusForbidden, answer.Status)
}

func TestAnEndlessOrHugePageEndsAndSparesTheNext(t *testing.T) {
	shop, _ := serve(t, map[string]string{
		"/spins":  `<script>for (;;);</script>`,
		"/floods": `<script>for (let i = 0; i < 400; i++) fetch("/n/" + i)</script>`,
		"/swells": `<body><script>document.body.append(document.createComment("x".repeat(17 << 20)))</script>`,
		"/fine":   "$5",
	})
	_, err := render(t, shop+"/spins", time.Second)
	require.ErrorContains(t, err, "did not settle in Chromium within 1s")
	_, err = render(t, shop+"/floods", ample)
	require.ErrorContains(t, err, "more than 300 requests")
	_, err = render(t, shop+"/swells", ample)
	require.ErrorContains(t, err, "larger than 16 MB")
	_, err = render(t, shop+"/fine", ample)
	require.NoError(t, err)
}

// listen notes any connection or datagram under a name. It is on loopback, but not on the address that is allowed.
func listen(t *testing.T, reached *tally, name string) string {
	if name == "STUN" {
		socket, err := net.ListenPacket("udp", "127.0.0.2:0")
		require.NoError(t, err)
		t.Cleanup(func() { _ = socket.Close() })
		go func() {
			if _, _, err := socket.ReadFrom(make([]byte, 2048)); err == nil {
				reached.add(name)
			}
		}()
		return socket.LocalAddr().String()
	}
	listener, err := net.Listen("tcp", "127.0.0.2:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			reached.add(name)
			_ = conn.Close()
		}
	}()
	return listener.Addr().String()
}

func TestThePagesOwnRequestsReachNoPrivateNetwork(t *testing.T) {
	ways := []string{"IMAGE", "SCRIPT", "FRAME", "FETCH", "BEACON", "EVENTS", "REDIRECT", "SOCKET", "WORKER", "SHARED", "SERVICE", "STUN", "TURN"}
	reached, replacements := &tally{}, []string{}
	for _, way := range ways {
		replacements = append(replacements, way, listen(t, reached, way))
	}
	files := map[string]string{
		"/p": `<img src="http://IMAGE/"><script async src="http://SCRIPT/"></script><iframe src="http://FRAME/"></iframe><script>
			fetch("http://FETCH/"); fetch("/away"); navigator.sendBeacon("http://BEACON/"); new EventSource("http://EVENTS/"); new WebSocket("ws://SOCKET/");
			new Worker("/worker.js"); new SharedWorker("/shared.js"); navigator.serviceWorker.register("/service.js");
			const call = new RTCPeerConnection({iceServers: [{urls: "stun:STUN"}, {urls: "turn:TURN?transport=tcp", username: "a", credential: "b"}]});
			call.createDataChannel("a"); call.setLocalDescription().then(() => fetch("/ran/page"))</script>`,
		"/away":       "-> http://REDIRECT/",
		"/worker.js":  `fetch("http://WORKER/"); new WebSocket("ws://WORKER/"); fetch("/ran/worker")`,
		"/shared.js":  `fetch("http://SHARED/"); fetch("/ran/shared")`,
		"/service.js": `fetch("http://SERVICE/"); fetch("/ran/service")`,
	}
	for path, text := range files {
		files[path] = strings.NewReplacer(replacements...).Replace(text)
	}
	shop, asked := serve(t, files)

	_, err := render(t, shop+"/p", ample)
	require.NoError(t, err)
	assert.Subset(t, slices.Collect(maps.Keys(asked.all())), []string{"/ran/page", "/ran/worker", "/ran/shared", "/ran/service", "/away"})
	require.Empty(t, reached.all())

	// In a Chromium that can reach these two addresses, the same page gets through in every way.
	tab, stop, err := browser.Start(t.Context(), browser.Options{More: []chromedp.ExecAllocatorOption{
		chromedp.UserAgent(polite.UserAgent("")), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE 127.0.0.2"),
		chromedp.Flag("disable-features", "WebRtcHideLocalIpsWithMdns"),
	}})
	require.NoError(t, err)
	defer stop()
	require.NoError(t, chromedp.Do(tab, chromedp.Navigate(shop+"/p")))
	assert.EventuallyWithT(t, func(t *assert.CollectT) {
		assert.ElementsMatch(t, ways, slices.Collect(maps.Keys(reached.all())))
	}, 30*time.Second, 50*time.Millisecond)
}
