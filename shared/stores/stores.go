// Package stores connects the concepts to the services that hold their data.
package stores

import (
	"context"
	"errors"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsconfig "github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"

	"lowtide/shared/bucket"
	"lowtide/shared/change"
	"lowtide/shared/clickhouse"
	"lowtide/shared/config"
	"lowtide/shared/kafka"
	"lowtide/shared/postgres"
	"lowtide/shared/redis"
)

// Stores is one function's own clients. None connects before it is used.
type Stores struct {
	Settings   config.Settings
	Postgres   *postgres.DB
	Redis      *redis.Cache
	Kafka      *kafka.Cluster
	ClickHouse *clickhouse.DB
	Bucket     *bucket.Bucket
}

// Open makes the clients.
func Open(ctx context.Context, settings config.Settings) (*Stores, error) {
	db, postgresErr := postgres.Open(ctx, settings.PostgresURL)
	cache, redisErr := redis.Open(settings.RedisURL, settings.RedisCluster)
	history, clickhouseErr := clickhouse.Open(settings.ClickHouseURL)
	account, awsErr := s3Account(ctx, settings)
	if err := errors.Join(postgresErr, redisErr, clickhouseErr, awsErr); err != nil {
		return nil, err
	}
	return &Stores{
		Settings: settings, Postgres: db, Redis: cache, ClickHouse: history,
		Kafka:  kafka.Open(settings.KafkaBrokers),
		Bucket: bucket.Open(account, settings.S3Endpoint, settings.Bucket),
	}, nil
}

func s3Account(ctx context.Context, settings config.Settings) (aws.Config, error) {
	if settings.S3AccessKey == "" {
		return awsconfig.LoadDefaultConfig(ctx, awsconfig.WithDefaultRegion("us-east-1"))
	}
	return aws.Config{Region: "us-east-1", Credentials: credentials.NewStaticCredentialsProvider(settings.S3AccessKey, settings.S3SecretKey, "")}, nil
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
