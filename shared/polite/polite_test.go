package polite_test

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/egress"
	"lowtide/shared/pace"
	"lowtide/shared/polite"
	"lowtide/shared/polite/politetest"
)

// site answers robots.txt with a handler, redirects /to?ADDRESS, and notes the paths that it is asked for.
func site(t *testing.T, robots http.HandlerFunc) (address string, asked func() []string) {
	var mutex sync.Mutex
	var paths []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		paths = append(paths, r.URL.Path)
		mutex.Unlock()
		switch r.URL.Path {
		case "/robots.txt":
			robots(w, r)
		case "/to":
			http.SetCookie(w, &http.Cookie{Name: "seen", Value: "yes"})
			http.Redirect(w, r, r.URL.RawQuery, http.StatusFound)
		default:
			fmt.Fprint(w, r.Header.Get("Cookie"))
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, func() []string {
		mutex.Lock()
		defer mutex.Unlock()
		return paths
	}
}

func closed(w http.ResponseWriter, _ *http.Request) {
	fmt.Fprint(w, "User-agent: *\nDisallow: /closed")
}

func get(t *testing.T, visitor *polite.Visitor, address string) (*polite.Answer, error) {
	parsed, err := url.Parse(address)
	require.NoError(t, err)
	return visitor.Get(t.Context(), parsed, func(r *polite.Request) error { r.MaxBytes = 100; return nil })
}

func TestWhatTheStatusOfRobotsMeans(t *testing.T) {
	for status, allowed := range map[int]bool{404: true, 401: true, 403: true, 429: false, 500: false, 503: false} {
		address, asked := site(t, func(w http.ResponseWriter, r *http.Request) { w.WriteHeader(status); closed(w, r) })
		_, err := get(t, politetest.Visitor(politetest.Web()), address+"/closed")
		assert.Equal(t, allowed, err == nil, status)
		assert.Equal(t, allowed, len(asked()) == 2, status)
		_, later := errors.AsType[*pace.Later](err)
		assert.Equal(t, status == http.StatusTooManyRequests, later, status)
	}
}

func TestRobotsAreFollowedAcrossHostsAndHoldForEachRedirect(t *testing.T) {
	other, askedOther := site(t, closed)
	address, asked := site(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, other+"/robots.txt", http.StatusFound)
	})
	visitor := politetest.Visitor(politetest.Web())
	for _, path := range []string{"/closed", "/open/../closed", "/to?/closed", "/to?" + other + "/closed"} {
		_, err := get(t, visitor, address+path)
		require.ErrorIs(t, err, polite.ErrDisallowed, path)
	}
	assert.Equal(t, []string{"/robots.txt", "/to", "/to"}, asked())
	assert.Equal(t, []string{"/robots.txt", "/robots.txt"}, askedOther())
	answer, err := get(t, visitor, address+"/to?/open")
	require.NoError(t, err)
	assert.Equal(t, "seen=yes", string(answer.Body))
}

func TestRobotsAreSharedUntilAFresherFileIsWanted(t *testing.T) {
	address, asked := site(t, closed)
	web := politetest.Web()
	for _, since := range []time.Duration{-time.Hour, -time.Hour, 0} {
		visitor := politetest.Visitor(web)
		visitor.RobotsSince = time.Now().Add(since)
		_, err := get(t, visitor, address+"/a")
		require.NoError(t, err)
	}
	assert.Equal(t, []string{"/robots.txt", "/a", "/a", "/robots.txt", "/a"}, asked())
}

func TestARedirectReachesNoPrivateNetwork(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.2:0")
	require.NoError(t, err)
	private := &httptest.Server{Listener: listener, Config: &http.Server{Handler: http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("reached") })}}
	private.Start()
	defer private.Close()
	address, _ := site(t, closed)
	_, err = get(t, politetest.Visitor(politetest.Web()), address+"/to?"+private.URL)
	require.ErrorIs(t, err, egress.ErrPrivate)
}

func TestSpellingsOfAHostShareARate(t *testing.T) {
	for _, host := range []string{"shop.example", "WWW.Shop.example", "shop.example.:443"} {
		assert.Equal(t, "shop.example", polite.Host(&url.URL{Host: host}))
	}
}
