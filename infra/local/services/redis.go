package services

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"lowtide/shared/redis"
)

// Nothing is saved: all that Redis holds can be rebuilt.
const redisConfig = `bind 127.0.0.1
port %d
requirepass %s
save ""
maxmemory 1gb
maxmemory-policy allkeys-lru
`

func (s *Services) startRedis(ctx context.Context) error {
	path, err := findProgram("redis-server", "LOWTIDE_REDIS_URL")
	if err != nil {
		return err
	}
	listen, err := s.endpoint("redis")
	if err != nil {
		return err
	}
	configFile := filepath.Join(s.Data, "run", "redis.conf")
	if err := os.WriteFile(configFile, fmt.Appendf(nil, redisConfig, listen.port, listen.password), 0o600); err != nil {
		return err
	}
	s.Settings.RedisURL = fmt.Sprintf("redis://:%s@%s", listen.password, listen.address())
	client, err := redis.Open(s.Settings.RedisURL, false)
	if err != nil {
		return err
	}
	defer client.Close()
	return s.run(ctx, listen, program{
		name: "Redis", path: path, args: []string{configFile}, stop: syscall.SIGKILL, orphaned: syscall.SIGKILL, ping: client.Ping,
	})
}
