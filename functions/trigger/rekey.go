package trigger

import (
	"context"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"lowtide/shared/stores"
)

// tokenLife is how long an admin token still works after it was replaced.
const tokenLife = time.Minute

// Rekeyed serves the routes that build makes, and makes them anew once the admin token has rotated.
func Rekeyed(clients *stores.Stores, build func(*stores.Stores) http.Handler) http.Handler {
	return &rekeyed{build: build, clients: clients, routes: build(clients), readAt: time.Now()}
}

type rekeyed struct {
	build   func(*stores.Stores) http.Handler
	mutex   sync.Mutex
	clients *stores.Stores
	routes  http.Handler
	readAt  time.Time
}

func (k *rekeyed) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	k.current(r.Context()).ServeHTTP(w, r)
}

// current reads the token before a request, since a frozen function runs no timers.
func (k *rekeyed) current(ctx context.Context) http.Handler {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if time.Since(k.readAt) < tokenLife {
		return k.routes
	}
	k.readAt = time.Now()
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if fresh, err := k.clients.Rekeyed(ctx); err != nil {
		slog.WarnContext(ctx, "cannot read the admin token again; the last one stands", "error", err)
	} else if fresh.Settings.AdminToken != k.clients.Settings.AdminToken {
		k.clients, k.routes = fresh, k.build(fresh)
	}
	return k.routes
}
