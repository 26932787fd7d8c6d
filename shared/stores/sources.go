package stores

import (
	"context"
	"net/http"
	"time"

	"lowtide/shared/connector"
	"lowtide/shared/egress"
	"lowtide/shared/retailer"
	"lowtide/shared/source"
)

// Connectors reach public addresses, the allowed networks and the demo's shops.
func (s *Stores) Connectors() *connector.Connectors {
	return &connector.Connectors{Turns: s.Redis, Transport: withDemo{egress.Client(s.Settings.AllowNetworks).Transport, s.Settings.DemoHost}}
}

type withDemo struct {
	guarded http.RoundTripper
	host    string
}

func (t withDemo) RoundTrip(r *http.Request) (*http.Response, error) {
	if t.host != "" && r.URL.Host == t.host {
		return http.DefaultTransport.RoundTrip(r)
	}
	return t.guarded.RoundTrip(r)
}

// Poller polls sources. It reads their credentials for each run, so a rotated one is used at once.
func (s *Stores) Poller() *source.Poller {
	connectors := s.Connectors()
	return &source.Poller{
		Store: s.Postgres, Topic: s.Kafka, Cache: s.Redis,
		Open: func(ctx context.Context, definition *source.Definition, shop retailer.Retailer) (source.Reader, error) {
			credentials, err := s.Secrets.Get(ctx, definition.ID)
			return connectors.Open(definition, credentials, shop), err
		},
	}
}

// EraseExpired erases what sources' policies no longer allow, ahead of time by a margin.
func (s *Stores) EraseExpired(ctx context.Context, margin time.Duration) error {
	for {
		entries, err := s.Postgres.EraseExpired(ctx, margin)
		if err != nil || len(entries) == 0 {
			return err
		}
		s.Relay().Send(ctx, entries)
	}
}
