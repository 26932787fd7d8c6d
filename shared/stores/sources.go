package stores

import (
	"context"
	"net/http"
	"sync"
	"time"

	awsconfig "github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"lowtide/shared/connector"
	"lowtide/shared/egress"
	"lowtide/shared/retailer"
	"lowtide/shared/source"
	"lowtide/shared/vault"
)

// Vault returns where sources' credentials are kept.
func (s *Stores) Vault(ctx context.Context) (vault.Vault, error) {
	if s.Settings.SecretsFolder != "" {
		return vault.Folder(s.Settings.SecretsFolder), nil
	}
	account, err := awsconfig.LoadDefaultConfig(ctx)
	return vault.SecretsManager{Client: secretsmanager.NewFromConfig(account), Prefix: s.Settings.SecretsPrefix}, err
}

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
	connectors, secrets := s.Connectors(), sync.OnceValues(func() (vault.Vault, error) { return s.Vault(context.Background()) })
	return &source.Poller{
		Store: s.Postgres, Topic: s.Kafka, Cache: s.Redis,
		Open: func(ctx context.Context, definition *source.Definition, shop retailer.Retailer) (source.Reader, error) {
			var credentials source.Credentials
			store, err := secrets()
			if err == nil {
				credentials, err = store.Get(ctx, definition.ID)
			}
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
