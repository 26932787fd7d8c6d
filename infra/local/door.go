package local

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync/atomic"
	"syscall"
	"time"
)

// door is the API's address. It opens first, so that a taken port fails at once, and answers 503
// until Lowtide is ready.
type door struct {
	url     string
	server  *http.Server
	handler atomic.Pointer[http.Handler]
	failed  chan error
}

func openDoor(address string) (*door, error) {
	listener, err := net.Listen("tcp", address)
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf("%s is already in use; stop what listens there, or choose another port with --listen", address)
	} else if err != nil {
		return nil, fmt.Errorf("--listen: %w", err)
	}
	d := &door{url: "http://" + listener.Addr().String(), failed: make(chan error, 1)}
	d.server = &http.Server{Handler: d, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	go func() { d.failed <- d.server.Serve(listener) }()
	return d, nil
}

func (d *door) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if handler := d.handler.Load(); handler != nil {
		(*handler).ServeHTTP(w, r)
		return
	}
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(http.StatusServiceUnavailable)
	fmt.Fprintln(w, `{"title":"Service Unavailable","status":503,"detail":"Lowtide is starting"}`)
}

func (d *door) admit(handler http.Handler) { d.handler.Store(&handler) }

// wait closes the door when the context ends.
func (d *door) wait(ctx context.Context) error {
	defer d.close()
	select {
	case err := <-d.failed:
		return err
	case <-ctx.Done():
		return nil
	}
}

func (d *door) close() { _ = d.server.Close() }
