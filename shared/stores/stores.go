// Package stores connects the concepts to the services that hold their data.
package stores

import (
	"cmp"
	"context"
	"errors"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"lowtide/shared/awsauth"
	"lowtide/shared/bucket"
	"lowtide/shared/change"
	"lowtide/shared/clickhouse"
	"lowtide/shared/config"
	"lowtide/shared/kafka"
	"lowtide/shared/postgres"
	"lowtide/shared/redis"
	"lowtide/shared/vault"
)

// Stores is one function's own clients. None connects before it is used.
type Stores struct {
	Settings   config.Settings
	Postgres   *postgres.DB
	Redis      *redis.Cache
	Kafka      *kafka.Cluster
	ClickHouse *clickhouse.DB
	Bucket     *bucket.Bucket
	// Secrets holds the credentials of sources and feeds.
	Secrets vault.Vault
	// Account is for clients of other AWS services.
	Account aws.Config

	own awsauth.Secrets
}

// unset stands in for the address of a store that a function does not use. Nothing can listen there.
const unset = "127.0.0.1:0"

// Open makes the clients, and reads the secrets that the settings point to.
func Open(ctx context.Context, settings config.Settings) (*Stores, error) {
	db, postgresErr := postgres.Open(ctx, settings.PostgresURL)
	cache, redisErr := redis.Open(cmp.Or(settings.RedisURL, "redis://"+unset), settings.RedisCluster)
	history, clickhouseErr := clickhouse.Open(cmp.Or(settings.ClickHouseURL, "http://"+unset))
	if err := errors.Join(postgresErr, redisErr, clickhouseErr); err != nil {
		return nil, err
	}
	account := defaultAccount(ctx)
	secrets := secretsmanager.NewFromConfig(account)
	s := &Stores{
		Settings: settings, Postgres: db, Redis: cache, ClickHouse: history,
		Kafka:   kafka.Open(settings.KafkaBrokers),
		Bucket:  bucket.Open(s3Account(account, settings), settings.S3Endpoint, settings.Bucket),
		Secrets: openVault(secrets, settings), Account: account, own: awsauth.Secrets{Client: secrets},
	}
	s.arrangeLogins()
	return s, s.readSecrets(ctx)
}

// Close ends all connections.
func (s *Stores) Close() {
	s.Kafka.Close()
	s.ClickHouse.Close()
	s.Redis.Close()
	s.Postgres.Close()
}

// Relay sends the change log on to Kafka and Redis.
func (s *Stores) Relay() change.Relay {
	return change.Relay{Outbox: s.Postgres, Topic: s.Kafka, Cache: s.Redis}
}
