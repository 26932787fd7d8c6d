package egress

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
)

// ErrNoProxy is the cause of a request that none of the operator's proxies would take.
var ErrNoProxy = errors.New("no proxy in LOWTIDE_PROXIES works")

// Pool sends each request through the next of the operator's proxies that is in good health.
type Pool struct {
	proxies []*proxy
	turn    atomic.Uint64
}

// NewPool takes the proxies' addresses. They may be on private networks; what they are asked for may not.
func NewPool(addresses []url.URL, allowed []netip.Prefix) *Pool {
	pool := &Pool{}
	for _, address := range addresses {
		pool.proxies = append(pool.proxies, newProxy(&address, allowed))
	}
	return pool
}

// RoundTrip goes on to another proxy only if the request cannot have left. So a site that
// refuses one proxy is not asked again through the next.
func (p *Pool) RoundTrip(r *http.Request) (*http.Response, error) {
	var last, unreached error
	var doubted *proxy
	for _, proxy := range p.inOrder() {
		attempt := r.Clone(r.Context())
		if r.GetBody != nil {
			attempt.Body, _ = r.GetBody()
		}
		response, err := proxy.roundTrip(attempt)
		_, faulty := errors.AsType[proxyFault](err)
		_, tunnelless := errors.AsType[noTunnel](err)
		switch {
		case err != nil && r.Context().Err() != nil:
			return nil, r.Context().Err()
		case faulty:
			proxy.note(r.Context(), err)
			last = err
		case tunnelless && doubted == nil:
			// A second proxy shows whether it is the first or the site that is at fault.
			doubted, unreached = proxy, err
		default:
			if err == nil && doubted != nil {
				doubted.note(r.Context(), unreached)
			}
			return response, err
		}
	}
	return nil, cmp.Or(unreached, fmt.Errorf("%w: %w", ErrNoProxy, last))
}

// inOrder rotates the healthy proxies, and puts the others last in case one has recovered.
func (p *Pool) inOrder() []*proxy {
	var healthy, down []*proxy
	for _, proxy := range p.proxies {
		if proxy.down.Load() {
			down = append(down, proxy)
		} else {
			healthy = append(healthy, proxy)
		}
	}
	first := p.turn.Add(1) % uint64(max(len(healthy), 1))
	return slices.Concat(healthy[first:], healthy[:first], down)
}

// Check connects to every proxy, and takes it into the rotation or out of it.
func (p *Pool) Check(ctx context.Context) {
	var checks sync.WaitGroup
	for _, proxy := range p.proxies {
		checks.Go(func() {
			conn, err := proxy.connect(ctx)
			if err == nil {
				_ = conn.Close()
			}
			if ctx.Err() == nil {
				proxy.note(ctx, err)
			}
		})
	}
	checks.Wait()
}

func (p *proxy) note(ctx context.Context, fault error) {
	if wasDown := p.down.Swap(fault != nil); fault != nil && !wasDown {
		slog.WarnContext(ctx, "a proxy is out of the rotation until it answers", "proxy", p.address.Host, "error", fault)
	}
}
