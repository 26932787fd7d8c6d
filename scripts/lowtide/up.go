package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/joho/godotenv"

	"lowtide/infra/local"
	"lowtide/shared/client"
	"lowtide/shared/config"
)

const (
	defaultData   = ".lowtide"
	demoData      = ".lowtide-demo"
	defaultListen = "127.0.0.1:8080"
)

type upCommand struct {
	Data   string `placeholder:"DIR" help:"Folder for all data (default: .lowtide, or .lowtide-demo for the demo)."`
	Listen string `default:"${listen}" placeholder:"ADDR" help:"Address of the API (default: ${default})."`
	Demo   bool   `help:"Run with five simulated shops, and half a year of history."`
}

func (c *upCommand) Help() string {
	return `Starts PostgreSQL, Redis, Kafka, S3 and ClickHouse on loopback, and runs the functions of template.yaml against them.

To use an existing server for one of them, set LOWTIDE_POSTGRES_URL, LOWTIDE_REDIS_URL, LOWTIDE_KAFKA_BROKERS, LOWTIDE_S3_ENDPOINT or LOWTIDE_CLICKHOUSE_URL.`
}

func (c *upCommand) Run(ctx context.Context) error {
	settings, err := config.Load()
	if err != nil {
		return err
	}
	if c.Demo {
		c.Data = cmp.Or(c.Data, demoData)
	}
	err = local.Up(ctx, settings, local.Options{Data: cmp.Or(c.Data, defaultData), Listen: c.Listen, Demo: c.Demo, Out: os.Stdout})
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// findServer gives the token of the Lowtide in this folder to that Lowtide alone.
func findServer() client.Client {
	nearby, err := godotenv.Read(filepath.Join(defaultData, local.EnvFile))
	if err != nil {
		nearby, _ = godotenv.Read(filepath.Join(demoData, local.EnvFile))
	}
	server := client.Client{
		URL:   cmp.Or(os.Getenv("LOWTIDE_URL"), nearby["LOWTIDE_URL"], "http://"+defaultListen),
		Token: os.Getenv("LOWTIDE_ADMIN_TOKEN"),
	}
	if server.URL == nearby["LOWTIDE_URL"] {
		server.Token = cmp.Or(server.Token, nearby["LOWTIDE_ADMIN_TOKEN"])
	}
	return server
}
