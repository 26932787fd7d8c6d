// Package config reads the LOWTIDE_* settings.
package config

import (
	"cmp"
	"fmt"
	"net/netip"
	"strings"

	"github.com/caarlos0/env/v11"

	"lowtide/shared/money"
)

// Prefix starts the name of every setting.
const Prefix = "LOWTIDE_"

// Off, in place of an address, turns a fetch off.
const Off = "off"

// Settings are what the functions are given. `lowtide up` starts each service that has no address here.
type Settings struct {
	PostgresURL   string   `env:"POSTGRES_URL" doc:"PostgreSQL's address, with pgx's options such as pool_max_conns"`
	RedisURL      string   `env:"REDIS_URL" doc:"Redis's address, as redis:// or rediss://"`
	RedisCluster  bool     `env:"REDIS_CLUSTER" doc:"true if Redis runs in cluster mode"`
	KafkaBrokers  []string `env:"KAFKA_BROKERS" doc:"Kafka's brokers, as host:port with commas between"`
	ClickHouseURL string   `env:"CLICKHOUSE_URL" doc:"ClickHouse's address, as http://, https:// or clickhouse://"`
	Bucket        string   `env:"BUCKET" envDefault:"lowtide" doc:"The S3 bucket for feeds and reports"`
	S3Endpoint    string   `env:"S3_ENDPOINT" doc:"The address of an S3 other than Amazon's"`
	S3AccessKey   string   `env:"S3_ACCESS_KEY" doc:"The access key for S3; without one, the AWS SDK finds credentials"`
	S3SecretKey   string   `env:"S3_SECRET_KEY" doc:"The secret of that access key"`

	AdminToken string `env:"ADMIN_TOKEN" doc:"The key to every route. lowtide up makes and keeps one; elsewhere, admin routes are closed without it"`

	Country  string         `env:"COUNTRY" envDefault:"US" doc:"Where a shopper is who does not say"`
	Currency money.Currency `env:"CURRENCY" doc:"What such a shopper pays in; by default that country's currency"`
	RatesURL string         `env:"RATES_URL" envDefault:"https://www.ecb.europa.eu/stats/eurofxref/eurofxref-daily.xml" doc:"Where daily exchange rates are fetched, in the ECB's format; off fetches none"`

	RateLimit      int            `env:"RATE_LIMIT" envDefault:"100" doc:"Requests a minute for each client; 0 is no limit"`
	StreamLimit    int            `env:"STREAM_LIMIT" envDefault:"100" doc:"Event streams that each client may have open at once; 0 is no limit"`
	TrustedProxies []netip.Prefix `env:"TRUSTED_PROXIES" doc:"Networks of your own proxies, such as 10.0.0.0/8. Only their X-Forwarded-For is believed"`

	Feeds
	Sources
	Crawl
	Alerts
	AWS
}

// Load reads the settings from the environment.
func Load() (Settings, error) {
	s, err := env.ParseAsWithOptions[Settings](env.Options{Prefix: Prefix})
	if err != nil {
		return s, err
	}
	s.Country = strings.ToUpper(s.Country)
	national, known := money.CurrencyOf(s.Country)
	if !known {
		return s, fmt.Errorf("%sCOUNTRY: %q is not a two-letter country code such as US", Prefix, s.Country)
	}
	if s.Currency, err = money.ParseCurrency(string(cmp.Or(s.Currency, national))); err != nil {
		return s, fmt.Errorf("%sCURRENCY: %w", Prefix, err)
	}
	if s.RateLimit < 0 {
		return s, fmt.Errorf("%sRATE_LIMIT: give a number of requests a minute, or 0 for no limit", Prefix)
	}
	if s.StreamLimit < 0 {
		return s, fmt.Errorf("%sSTREAM_LIMIT: give a number of streams, or 0 for no limit", Prefix)
	}
	if s.RatesURL != Off && !hasScheme(s.RatesURL, "http", "https") {
		return s, fmt.Errorf("%sRATES_URL: %q is neither an http or https address nor %s", Prefix, s.RatesURL, Off)
	}
	if s.PostgresCAURL != "" && !hasScheme(s.PostgresCAURL, "https") {
		return s, fmt.Errorf("%sPOSTGRES_CA_URL: %q is not an https address", Prefix, s.PostgresCAURL)
	}
	return s, nil
}
