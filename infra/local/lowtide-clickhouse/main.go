// Command lowtide-clickhouse puts enough of ClickHouse's HTTP protocol in front of chDB, its embedded
// engine, for clickhouse-go to use it. It is a program of its own because chdb-go loads the engine at
// start-up, and panics without it.
package main

import (
	"context"
	"errors"
	"log"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	chdb "github.com/chdb-io/chdb-go/chdb-purego"
)

// sessions is how many statements can run at once, so that a read need not wait for an insert.
const sessions = 4

func main() {
	if len(os.Args) != 3 || os.Getenv("CLICKHOUSE_PASSWORD") == "" {
		log.Fatal("usage: CLICKHOUSE_PASSWORD=secret lowtide-clickhouse FOLDER ADDRESS")
	}
	if err := serve(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func serve(folder, address string) error {
	f := &front{idle: make(chan chdb.ChdbConn, sessions), password: os.Getenv("CLICKHOUSE_PASSWORD"), spool: filepath.Join(folder, "spool")}
	for range sessions {
		session, err := chdb.NewConnectionFromConnString(folder)
		if err != nil {
			return err
		}
		defer session.Close()
		f.idle <- session
	}
	if err := errors.Join(os.RemoveAll(f.spool), os.Mkdir(f.spool, 0o700)); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	defer stop()
	server := &http.Server{Addr: address, Handler: f, ReadHeaderTimeout: 10 * time.Second}
	failed := make(chan error, 1)
	go func() { failed <- server.ListenAndServe() }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return server.Shutdown(context.Background())
	}
}
