package egress

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

	socks "golang.org/x/net/proxy"
)

// proxy is an HTTP, HTTPS or SOCKS5 proxy. It is given an address that was checked here, not a
// name to look up for itself, except where its protocol has no room for that.
type proxy struct {
	address *url.URL
	allowed []netip.Prefix
	// forward carries plain HTTP, for which most HTTP proxies refuse a tunnel.
	forward, tunnel *http.Transport
	down            atomic.Bool
}

// proxyFault is a failure of the proxy itself, before it passed anything on.
type proxyFault struct{ error }

// noTunnel is a proxy's word that it cannot or will not reach a site. That may be the fault of either.
type noTunnel struct{ error }

var errProxyPassword = proxyFault{errors.New("the proxy refuses its user name and password")}

func newProxy(address *url.URL, allowed []netip.Prefix) *proxy {
	p := &proxy{address: address, allowed: allowed}
	p.tunnel = transport(p.dial)
	p.forward = transport(func(ctx context.Context, _, _ string) (net.Conn, error) { return p.connect(ctx) })
	// To the transport it is always plain, since connect adds any TLS.
	p.forward.Proxy = http.ProxyURL(&url.URL{Scheme: "http", Host: address.Host, User: address.User})
	return p
}

func (p *proxy) isSocks() bool { return p.address.Scheme == "socks5" }

func (p *proxy) roundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Scheme == "https" || p.isSocks() {
		return p.tunnel.RoundTrip(r)
	}
	if _, err := p.resolve(r.Context(), r.URL.Hostname()); err != nil {
		return nil, err
	}
	response, err := p.forward.RoundTrip(r)
	if err == nil && response.StatusCode == http.StatusProxyAuthRequired {
		_ = response.Body.Close()
		return nil, errProxyPassword
	}
	// Silence may be the site's or the proxy's. The next check takes the proxy back.
	if err != nil && !errors.Is(r.Context().Err(), context.Canceled) {
		p.note(r.Context(), err)
	}
	return response, err
}

// resolve refuses a name if any of its addresses is private, and prefers IPv4, which every proxy has.
func (p *proxy) resolve(ctx context.Context, host string) (netip.Addr, error) {
	addresses, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	if err != nil {
		return netip.Addr{}, err
	}
	if slices.ContainsFunc(addresses, func(a netip.Addr) bool { return !Permits(a, p.allowed) }) {
		return netip.Addr{}, ErrPrivate
	}
	return addresses[max(slices.IndexFunc(addresses, func(a netip.Addr) bool { return a.Unmap().Is4() }), 0)].Unmap(), nil
}

// connect opens a connection to the proxy itself.
func (p *proxy) connect(ctx context.Context) (conn net.Conn, err error) {
	dialer := &net.Dialer{Timeout: connectTimeout}
	usualPort := map[string]string{"http": "80", "https": "443", "socks5": "1080"}[p.address.Scheme]
	host := net.JoinHostPort(p.address.Hostname(), cmp.Or(p.address.Port(), usualPort))
	if p.address.Scheme == "https" {
		conn, err = (&tls.Dialer{NetDialer: dialer}).DialContext(ctx, "tcp", host)
	} else {
		conn, err = dialer.DialContext(ctx, "tcp", host)
	}
	if err != nil {
		return nil, proxyFault{err}
	}
	return conn, nil
}

// dial opens a tunnel to a site.
func (p *proxy) dial(ctx context.Context, _, target string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	host, port, _ := net.SplitHostPort(target)
	address, err := p.resolve(ctx, host)
	if err != nil {
		return nil, err
	}
	conn, err := p.connect(ctx)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	ask := p.askHTTP
	if p.isSocks() {
		ask = p.askSocks
	}
	if err := ask(conn, net.JoinHostPort(address.String(), port)); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

func (p *proxy) askHTTP(conn net.Conn, target string) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: target}, Host: target, Header: http.Header{}}
	if user := p.address.User; user != nil {
		password, _ := user.Password()
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	if err := request.Write(conn); err != nil {
		return proxyFault{err}
	}
	answer, err := http.ReadResponse(bufio.NewReader(io.LimitReader(conn, 64<<10)), request) //nolint:bodyclose // The body is the tunnel.
	switch {
	case err != nil:
		return proxyFault{err}
	case answer.StatusCode == http.StatusProxyAuthRequired:
		return errProxyPassword
	case answer.StatusCode != http.StatusOK:
		return noTunnel{fmt.Errorf("the proxy does not reach the site: %s", answer.Status)}
	}
	return nil
}

func (p *proxy) askSocks(conn net.Conn, target string) error {
	dialer, err := socks.FromURL(p.address, connected{conn})
	if err == nil {
		_, err = dialer.Dial("tcp", target)
	}
	switch {
	case err == nil:
		return nil
	case strings.Contains(err.Error(), "unknown error "): // The library's only mark of a reply about the site.
		return noTunnel{err}
	}
	return proxyFault{err}
}

// connected is a dialer whose connection is already made.
type connected struct{ conn net.Conn }

func (c connected) Dial(_, _ string) (net.Conn, error) { return c.conn, nil }
