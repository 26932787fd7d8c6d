package egress

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var loopback = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("::1/128")}

// testProxy notes what it is asked for.
type testProxy struct {
	address         url.URL
	asked           chan string
	refuses, cutOff atomic.Bool
}

func splice(client net.Conn, target string) {
	defer client.Close()
	if server, err := net.Dial("tcp", target); err == nil {
		defer server.Close()
		go func() { _, _ = io.Copy(server, client) }()
		_, _ = io.Copy(client, server)
	}
}

// httpProxy opens tunnels, and answers plain requests itself, with 403.
func httpProxy(t *testing.T) *testProxy {
	p := &testProxy{asked: make(chan string, 100)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.asked <- r.Host
		if p.refuses.Load() || r.Header.Get("Proxy-Authorization") != "Basic YTpi" {
			w.WriteHeader(http.StatusProxyAuthRequired)
		} else if r.Method != http.MethodConnect || p.cutOff.Load() {
			w.WriteHeader(http.StatusForbidden)
		} else if client, _, err := http.NewResponseController(w).Hijack(); err == nil {
			fmt.Fprint(client, "HTTP/1.1 200 OK\r\n\r\n")
			go splice(client, r.Host)
		}
	}))
	t.Cleanup(server.Close)
	p.address = url.URL{Scheme: "http", Host: server.Listener.Addr().String(), User: url.UserPassword("a", "b")}
	return p
}

// socksProxy takes one connection, to an IPv4 address.
func socksProxy(t *testing.T) *testProxy {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	p := &testProxy{asked: make(chan string, 1), address: url.URL{Scheme: "socks5", Host: listener.Addr().String()}}
	go func() {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		var request [10]byte
		_, _ = io.ReadFull(client, request[:3])
		_, _ = client.Write([]byte{5, 0})
		_, _ = io.ReadFull(client, request[:])
		target := netip.AddrPortFrom(netip.AddrFrom4([4]byte(request[4:8])), uint16(request[8])<<8|uint16(request[9])).String()
		p.asked <- target
		if _, _ = client.Write([]byte{5, 0, 0, 1, 0, 0, 0, 0, 0, 0}); request[3] == 1 {
			splice(client, target)
		}
	}()
	return p
}

func statusVia(pool *Pool, address string) (int, error) {
	response, err := (&http.Client{Transport: pool}).Get(address)
	if err != nil {
		return 0, err
	}
	return response.StatusCode, response.Body.Close()
}

func TestAProxyIsGivenOnlyAnAddressThatWasChecked(t *testing.T) {
	shop := httptest.NewTLSServer(http.NotFoundHandler())
	defer shop.Close()
	roots := x509.NewCertPool()
	roots.AddCert(shop.Certificate())
	byName := strings.Replace(shop.URL, "127.0.0.1", "localhost", 1)
	for _, p := range []*testProxy{httpProxy(t), socksProxy(t)} {
		for _, address := range []string{byName, strings.Replace(byName, "https", "http", 1)} {
			_, err := statusVia(NewPool([]url.URL{p.address}, nil), address)
			require.ErrorIs(t, err, ErrPrivate)
		}
		require.Empty(t, p.asked)

		pool := NewPool([]url.URL{p.address}, loopback)
		pool.proxies[0].tunnel.TLSClientConfig = &tls.Config{RootCAs: roots, ServerName: "127.0.0.1"}
		status, err := statusVia(pool, byName)
		require.NoError(t, err)
		assert.Equal(t, http.StatusNotFound, status)
		assert.Equal(t, shop.Listener.Addr().String(), <-p.asked)
	}
}

func TestASecondProxyTellsADeadSiteFromAProxyThatIsCutOff(t *testing.T) {
	shop := httptest.NewTLSServer(http.NotFoundHandler())
	defer shop.Close()
	good, cutOff := httpProxy(t), httpProxy(t)
	pool := NewPool([]url.URL{good.address, cutOff.address}, loopback)
	pool.proxies[0].tunnel.TLSClientConfig = shop.Client().Transport.(*http.Transport).TLSClientConfig
	good.cutOff.Store(true)
	cutOff.cutOff.Store(true)
	_, err := statusVia(pool, shop.URL)
	require.ErrorContains(t, err, "does not reach the site")
	require.NotErrorIs(t, err, ErrNoProxy)

	good.cutOff.Store(false)
	for range 4 {
		_, err = statusVia(pool, shop.URL)
		require.NoError(t, err)
	}
	assert.Len(t, cutOff.asked, 2)
}

func TestAFailingProxyLeavesTheRotationUntilItIsChecked(t *testing.T) {
	shop := httptest.NewServer(http.NotFoundHandler())
	defer shop.Close()
	good, flaky := httpProxy(t), httpProxy(t)
	stopped := httptest.NewServer(nil)
	stopped.Close()
	pool := NewPool([]url.URL{good.address, flaky.address, {Scheme: "http", Host: stopped.Listener.Addr().String()}}, loopback)
	askSix := func(ofGood, ofFlaky int) {
		for range 6 {
			status, err := statusVia(pool, shop.URL)
			require.NoError(t, err)
			assert.Equal(t, http.StatusForbidden, status)
		}
		assert.Equal(t, []int{ofGood, ofFlaky}, []int{len(good.asked), len(flaky.asked)}, "a 403 is not tried through another proxy")
	}
	flaky.refuses.Store(true)
	askSix(6, 1)
	flaky.refuses.Store(false)
	pool.Check(t.Context())
	askSix(9, 4)

	good.refuses.Store(true)
	flaky.refuses.Store(true)
	_, err := statusVia(pool, shop.URL)
	require.ErrorIs(t, err, ErrNoProxy)
}
