// Package egress makes requests to addresses that users supply, and keeps them off private networks.
package egress

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"syscall"
	"time"

	"code.dny.dev/ssrf"
)

// ErrPrivate is the cause of a request that was not made. Trying again will not help.
var ErrPrivate = errors.New("the address is on a private network; the operator can allow it with LOWTIDE_ALLOW_NETWORKS")

const connectTimeout = 10 * time.Second

var public = ssrf.New()

// Permits reports whether an address is on the public internet or in one of the allowed networks.
func Permits(address netip.Addr, allowed []netip.Prefix) bool {
	address = address.Unmap()
	return address.IsValid() && public.SafeAddr(address) == nil ||
		slices.ContainsFunc(allowed, func(network netip.Prefix) bool { return network.Contains(address) })
}

// Client checks the address of each connection as it is made, so neither DNS nor a redirect gets
// around it. It uses no proxy, which would connect unchecked. A request's context limits its length.
func Client(allowed []netip.Prefix) *http.Client {
	dialer := &net.Dialer{Timeout: connectTimeout, Control: func(_, address string, _ syscall.RawConn) error {
		if target, err := netip.ParseAddrPort(address); err != nil || !Permits(target.Addr(), allowed) {
			return ErrPrivate
		}
		return nil
	}}
	return &http.Client{CheckRedirect: checkRedirect, Transport: transport(dialer.DialContext)}
}

func transport(dial func(ctx context.Context, network, address string) (net.Conn, error)) *http.Transport {
	return &http.Transport{
		DialContext: dial, ForceAttemptHTTP2: true, MaxIdleConns: 100, MaxResponseHeaderBytes: 64 << 10,
		IdleConnTimeout: 30 * time.Second, TLSHandshakeTimeout: connectTimeout,
	}
}

// checkRedirect keeps credentials, in a header or in the first address, from going anywhere else.
func checkRedirect(next *http.Request, earlier []*http.Request) error {
	const maxRedirects = 5
	if len(earlier) > maxRedirects {
		return errors.New("the address redirects more than 5 times")
	}
	next.Header.Del("Referer")
	from, to := earlier[0].URL, next.URL
	if to.Host != from.Host || from.Scheme == "https" && to.Scheme != "https" {
		next.Header.Del("Authorization")
	}
	return nil
}
