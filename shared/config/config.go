// Package config reads the LOWTIDE_* settings.
package config

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/caarlos0/env/v11"

	"lowtide/shared/money"
)

// Prefix starts the name of every setting.
const Prefix = "LOWTIDE_"

// Settings are what the functions are given. `lowtide up` starts each service that has no address here.
type Settings struct {
	PostgresURL   string   `env:"POSTGRES_URL"`
	RedisURL      string   `env:"REDIS_URL"`
	RedisCluster  bool     `env:"REDIS_CLUSTER"`
	KafkaBrokers  []string `env:"KAFKA_BROKERS"`
	ClickHouseURL string   `env:"CLICKHOUSE_URL"`
	Bucket        string   `env:"BUCKET" envDefault:"lowtide"`
	S3Endpoint    string   `env:"S3_ENDPOINT"`
	S3AccessKey   string   `env:"S3_ACCESS_KEY"`
	S3SecretKey   string   `env:"S3_SECRET_KEY"`

	AdminToken string `env:"ADMIN_TOKEN"`

	Country  string         `env:"COUNTRY" envDefault:"US"`
	Currency money.Currency `env:"CURRENCY"`

	Feeds
	Alerts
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
	return s, nil
}
