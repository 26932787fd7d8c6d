package egress_test

import (
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/egress"
)

func networks(prefix string) []netip.Prefix { return []netip.Prefix{netip.MustParsePrefix(prefix)} }

func TestOnlyPublicAddressesArePermitted(t *testing.T) {
	for address := range strings.FieldsSeq("127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 :: ::1 fd00::1 fe80::1%eth0 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::") {
		assert.False(t, egress.Permits(netip.MustParseAddr(address), nil), address)
	}
	for address := range strings.FieldsSeq("93.184.215.14 ::ffff:93.184.215.14 2606:2800::1") {
		assert.True(t, egress.Permits(netip.MustParseAddr(address), nil), address)
	}
	assert.True(t, egress.Permits(netip.MustParseAddr("10.1.2.3"), networks("10.1.0.0/16")))
	assert.False(t, egress.Permits(netip.MustParseAddr("10.2.2.3"), networks("10.1.0.0/16")))
}

func get(t *testing.T, allowed []netip.Prefix, address string) error {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	require.NoError(t, err)
	request.SetBasicAuth("shop", "secret")
	response, err := egress.Client(allowed).Do(request)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

func TestAPrivateServerIsReachedOnlyIfAllowed(t *testing.T) {
	var calls atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { calls.Add(1) }))
	defer server.Close()
	require.ErrorIs(t, get(t, nil, server.URL), egress.ErrPrivate)
	require.ErrorIs(t, get(t, nil, strings.Replace(server.URL, "127.0.0.1", "localhost", 1)), egress.ErrPrivate)
	assert.Zero(t, calls.Load())
	require.NoError(t, get(t, networks("127.0.0.1/32"), server.URL))
}

func TestARedirectIsCheckedTooAndCarriesNoCredentials(t *testing.T) {
	seen := make(chan http.Header, 2)
	second := httptest.NewUnstartedServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { seen <- r.Header }))
	require.NoError(t, second.Listener.Close())
	var err error
	second.Listener, err = net.Listen("tcp", "127.0.0.2:0")
	require.NoError(t, err)
	second.Start()
	defer second.Close()
	first := httptest.NewServer(http.RedirectHandler(second.URL, http.StatusFound))
	defer first.Close()

	require.ErrorIs(t, get(t, networks("127.0.0.1/32"), first.URL), egress.ErrPrivate)
	assert.Empty(t, seen)
	require.NoError(t, get(t, networks("127.0.0.0/8"), first.URL+"?token=secret"))
	header := <-seen
	assert.Empty(t, header.Get("Authorization")+header.Get("Referer"))
}
