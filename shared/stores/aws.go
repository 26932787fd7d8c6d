package stores

import (
	"context"
	"errors"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsconfig "github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"lowtide/shared/awsauth"
	"lowtide/shared/config"
	"lowtide/shared/vault"
)

// defaultAccount leaves a faulty AWS profile to fail the first call to AWS, since one machine makes none.
func defaultAccount(ctx context.Context) aws.Config {
	account, err := awsconfig.LoadDefaultConfig(ctx, awsconfig.WithDefaultRegion("us-east-1"))
	if err != nil {
		account.Region = "us-east-1"
		account.Credentials = aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) { return aws.Credentials{}, err })
	}
	return account
}

func s3Account(account aws.Config, settings config.Settings) aws.Config {
	if settings.S3AccessKey == "" {
		return account
	}
	return aws.Config{Region: "us-east-1", Credentials: credentials.NewStaticCredentialsProvider(settings.S3AccessKey, settings.S3SecretKey, "")}
}

func openVault(client *secretsmanager.Client, settings config.Settings) vault.Vault {
	if settings.SecretsFolder != "" {
		return vault.Folder(settings.SecretsFolder)
	}
	return vault.SecretsManager{Client: client, Prefix: settings.SecretsPrefix}
}

// arrangeLogins tells each store's client how to get what its address leaves out.
func (s *Stores) arrangeLogins() {
	given := s.Settings.AWS
	if given.PostgresLoginARN != "" {
		s.Postgres.Login = append(s.Postgres.Login, s.own.Password(given.PostgresLoginARN))
	} else if given.PostgresIAM {
		s.Postgres.Login = append(s.Postgres.Login, awsauth.RDSToken(s.Account))
	}
	if given.PostgresCAURL != "" {
		s.Postgres.Login = append(s.Postgres.Login, awsauth.PublishedRoots(given.PostgresCAURL))
	}
	if given.RedisIAMCache != "" {
		s.Redis.Login = append(s.Redis.Login, awsauth.ElastiCacheToken(s.Account, given.RedisIAMCache))
	}
	if given.ClickHouseLoginARN != "" {
		s.ClickHouse.Login = append(s.ClickHouse.Login, s.own.Password(given.ClickHouseLoginARN))
	}
	if given.ClickHouseCAARN != "" {
		s.ClickHouse.Login = append(s.ClickHouse.Login, s.own.Roots(given.ClickHouseCAARN))
	}
	if given.KafkaIAM {
		s.Kafka.UseIAM(s.Account)
	}
}

// readSecrets fills in the settings that are kept in Secrets Manager.
func (s *Stores) readSecrets(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	var tokenErr, signingErr error
	if arn := s.Settings.AdminTokenARN; arn != "" {
		s.Settings.AdminToken, tokenErr = s.own.Text(ctx, arn)
	}
	if arn := s.Settings.SigningSecretARN; arn != "" && s.Settings.SigningSecret == "" {
		s.Settings.SigningSecret, signingErr = s.own.Text(ctx, arn)
	}
	return errors.Join(tokenErr, signingErr)
}

// Rekeyed returns the same clients with the admin token as it is now.
func (s *Stores) Rekeyed(ctx context.Context) (*Stores, error) {
	fresh := *s
	return &fresh, fresh.readSecrets(ctx)
}
