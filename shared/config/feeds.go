package config

import "net/netip"

// Feeds are the settings of feed uploads and fetches.
type Feeds struct {
	AllowNetworks []netip.Prefix `env:"ALLOW_NETWORKS" doc:"Private networks that feed addresses and webhooks may reach, such as 10.1.0.0/16,127.0.0.1/32."`
}
