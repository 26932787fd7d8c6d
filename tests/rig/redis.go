package rig

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	goredis "github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"lowtide/infra/local/child"
	"lowtide/shared/pace"
)

// RedisCluster is three primaries that share the slots. As on ElastiCache, one that dies is replaced, empty.
type RedisCluster struct {
	// Addresses are the nodes' host:port.
	Addresses []string
	stop      context.CancelFunc
	running   sync.WaitGroup
}

// RedisTLS has a cluster take only TLS connections, with a self-signed certificate.
type RedisTLS struct{ CertificateFile, KeyFile string }

// StartRedisCluster returns once every node knows every slot. The options are redis-server's.
func StartRedisCluster(folder string, secure *RedisTLS, options ...string) (*RedisCluster, error) {
	ctx, stop := context.WithCancel(context.Background())
	c := &RedisCluster{stop: stop}
	err := c.form(ctx, folder, secure, options)
	if err != nil {
		c.Stop()
	}
	return c, err
}

func (c *RedisCluster) form(ctx context.Context, folder string, secure *RedisTLS, options []string) error {
	cli := func(args ...string) (string, error) {
		if secure != nil {
			args = append([]string{"--tls", "--cacert", secure.CertificateFile}, args...)
		}
		output, err := exec.CommandContext(ctx, "redis-cli", args...).CombinedOutput()
		return string(output), err
	}
	for range 3 {
		if err := c.addNode(ctx, folder, secure, options); err != nil {
			return err
		}
	}
	if output, err := cli(append([]string{"--cluster-yes", "--cluster", "create"}, c.Addresses...)...); err != nil {
		return fmt.Errorf("form a Redis cluster: %w\n%s", err, output)
	}
	deadline := time.Now().Add(time.Minute)
	for _, address := range c.Addresses {
		for state := ""; !strings.Contains(state, "cluster_state:ok"); time.Sleep(50 * time.Millisecond) {
			if state, _ = cli("-p", portOf(address), "cluster", "info"); time.Now().After(deadline) {
				return fmt.Errorf("the Redis cluster did not settle:\n%s", state)
			}
		}
	}
	return nil
}

func (c *RedisCluster) addNode(ctx context.Context, folder string, secure *RedisTLS, options []string) error {
	address, addressErr := child.FreeAddress()
	bus, busErr := child.FreeAddress()
	folder = filepath.Join(folder, portOf(address))
	if err := errors.Join(addressErr, busErr, os.MkdirAll(folder, 0o700)); err != nil {
		return err
	}
	args := append([]string{
		"--bind", "127.0.0.1", "--port", portOf(address), "--dir", folder, "--save", "",
		"--cluster-enabled", "yes", "--cluster-port", portOf(bus), "--cluster-announce-ip", "127.0.0.1",
	}, options...)
	if secure != nil {
		args = append(args, "--port", "0", "--tls-port", portOf(address), "--tls-cluster", "yes", "--tls-auth-clients", "no",
			"--tls-cert-file", secure.CertificateFile, "--tls-key-file", secure.KeyFile, "--tls-ca-cert-file", secure.CertificateFile)
	}
	start := func() (*child.Process, error) {
		return child.Start(ctx, exec.Command("redis-server", args...), filepath.Join(folder, "log"), child.Listening(address))
	}
	node, err := start()
	if err != nil {
		return err
	}
	c.Addresses = append(c.Addresses, address)
	c.running.Go(func() {
		for err := error(nil); err == nil; node, err = start() {
			select {
			case <-ctx.Done():
			case <-node.Ended():
			}
			if node.Stop(os.Kill); pace.Sleep(ctx, time.Second) != nil {
				return
			}
		}
	})
	return nil
}

// Stop ends the nodes.
func (c *RedisCluster) Stop() {
	c.stop()
	c.running.Wait()
}

func portOf(address string) string {
	_, port, _ := net.SplitHostPort(address)
	return port
}

// RedisNodes connects to each of this Lowtide's Redis servers until the test ends.
func (l *Lowtide) RedisNodes(t *testing.T) (nodes []*goredis.Client) {
	options, err := goredis.ParseURL(l.Env["LOWTIDE_REDIS_URL"])
	require.NoError(t, err)
	addresses := []string{options.Addr}
	if l.real.redis != nil {
		addresses = l.real.redis.Addresses
	}
	for _, address := range addresses {
		node := goredis.NewClient(&goredis.Options{Addr: address, Password: options.Password})
		t.Cleanup(func() { _ = node.Close() })
		nodes = append(nodes, node)
	}
	return nodes
}
