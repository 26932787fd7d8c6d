// Package redis keeps what can be rebuilt: ready answers, request counts, turns at hosts and open streams.
// It works on one node or on a cluster.
package redis

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	goredis "github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
	"github.com/redis/go-redis/v9/maintnotifications"

	"lowtide/shared/login"
)

// patience is short because PostgreSQL can answer instead.
const patience = 250 * time.Millisecond

// Cache is a pool of connections, opened as they are needed.
type Cache struct {
	// Login is set before the first use, if the address does not say it all.
	Login  login.Steps
	client goredis.UniversalClient
}

// Callers log the failures that matter to them.
func init() { logging.Disable() }

// Open takes a redis or rediss URL.
func Open(url string, cluster bool) (*Cache, error) {
	parsed, err := goredis.ParseURL(url)
	if err != nil {
		return nil, fmt.Errorf("the Redis address: %w", err)
	}
	if parsed.TLSConfig != nil {
		// Each node of a cluster is checked against its own name, not the first one's.
		parsed.TLSConfig.ServerName = ""
	}
	c := &Cache{}
	c.client = goredis.NewUniversalClient(&goredis.UniversalOptions{
		Addrs: []string{parsed.Addr}, DB: parsed.DB,
		CredentialsProviderContext: func(ctx context.Context) (string, string, error) {
			as, err := c.Login.For(ctx, parsed.Addr, parsed.Username, parsed.Password)
			return as.User, as.Password, err
		},
		// ElastiCache ends an IAM session after 12 hours, and a VPC forgets a connection that is idle for 350 seconds.
		ConnMaxLifetime: time.Hour, ConnMaxIdleTime: 5 * time.Minute,
		TLSConfig: parsed.TLSConfig, IsClusterMode: cluster, DisableIdentity: true,
		DialTimeout: 2 * patience, ReadTimeout: patience, WriteTimeout: patience, PoolTimeout: patience,
		MaxRetries: -1, DialerRetries: 1, ContextTimeoutEnabled: true,
		MaintNotificationsConfig: &maintnotifications.Config{Mode: maintnotifications.ModeDisabled},
	})
	return c, nil
}

// Close ends the connections.
func (c *Cache) Close() { _ = c.client.Close() }

// Ping fails unless the server answers.
func (c *Cache) Ping(ctx context.Context) error { return c.client.Ping(ctx).Err() }

// Generation implements compare.Cache with the IDs of the primaries' processes.
func (c *Cache) Generation(ctx context.Context) (string, error) {
	var mutex sync.Mutex
	var ids []string
	note := func(ctx context.Context, node *goredis.Client) error {
		info := node.InfoMap(ctx, "server")
		mutex.Lock()
		defer mutex.Unlock()
		ids = append(ids, info.Item("Server", "run_id"))
		return info.Err()
	}
	var err error
	switch client := c.client.(type) {
	case *goredis.ClusterClient:
		err = client.ForEachMaster(ctx, note)
	case *goredis.Client:
		err = note(ctx, client)
	}
	slices.Sort(ids)
	return strings.Join(ids, ""), err
}
