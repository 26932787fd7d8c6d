package services

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"lowtide/shared/clickhouse"
)

// startClickHouse runs the engine behind its own program, which `make build` puts beside this one.
func (s *Services) startClickHouse(ctx context.Context) error {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return err
	}
	front := filepath.Join(filepath.Dir(self), "lowtide-clickhouse")
	engine := cmp.Or(os.Getenv("CHDB_LIB_PATH"), filepath.Join(filepath.Dir(self), "libchdb.so"))
	for _, path := range []string{front, engine} {
		if _, err := os.Stat(path); err != nil {
			return fmt.Errorf("%s is missing; run `make build`, or set LOWTIDE_CLICKHOUSE_URL to an existing server", path)
		}
	}
	listen, err := s.endpoint("clickhouse")
	if err != nil {
		return err
	}
	s.Settings.ClickHouseURL = fmt.Sprintf("http://default:%s@%s", listen.password, listen.address())
	client, err := clickhouse.Open(s.Settings.ClickHouseURL)
	if err != nil {
		return err
	}
	defer client.Close()
	return s.run(ctx, listen, program{
		name: "ClickHouse", path: front, args: []string{filepath.Join(s.Data, "clickhouse"), listen.address()},
		env:  []string{"CHDB_LIB_PATH=" + engine, "CLICKHOUSE_PASSWORD=" + listen.password, "TZ=UTC"},
		stop: syscall.SIGTERM, orphaned: syscall.SIGKILL, ping: client.Ping,
	})
}
