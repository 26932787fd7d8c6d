package config

import (
	"net/netip"
	"time"
)

// Feeds are the settings of feed uploads and fetches.
type Feeds struct {
	AllowNetworks []netip.Prefix `env:"ALLOW_NETWORKS" doc:"Private networks that feeds, sources, scraping, link checks and webhooks may reach, such as 10.1.0.0/16,127.0.0.1/32."`
	SweepAfter    time.Duration  `env:"SWEEP_AFTER" envDefault:"5m" doc:"How long a file in the bucket can go unannounced before a sweep takes it up; 0 for no sweeps."`
}
