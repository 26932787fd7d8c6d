package stores

import (
	"context"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"lowtide/shared/awsauth"
	"lowtide/shared/deadletter"
	"lowtide/shared/kafka"
	"lowtide/shared/status"
)

// Status measures the whole of Lowtide, within some seconds even if stores are down.
func (s *Stores) Status(ctx context.Context) status.Report {
	return status.Probe{
		Topics: s.Kafka, Database: s.Postgres, ChangesTopic: kafka.PriceChanges, Groups: slices.Sorted(maps.Keys(kafka.Groups)),
		Pings: map[string]func(context.Context) error{
			status.PostgreSQL: s.Postgres.Ping, status.Kafka: s.Kafka.Ping, "Redis": s.Redis.Ping, "ClickHouse": s.ClickHouse.Ping,
			"S3": func(ctx context.Context) error {
				_, err := s.Bucket.Client.HeadBucket(ctx, &s3.HeadBucketInput{Bucket: &s.Bucket.Name})
				return err
			},
		},
	}.Gather(ctx)
}

// DeadLetters is where the pipeline sets records aside.
func (s *Stores) DeadLetters() deadletter.Once {
	return deadletter.Once{Queue: s.Kafka, Memory: s.Postgres}
}

// UploadRole lends retailers their S3 credentials.
func (s *Stores) UploadRole() awsauth.UploadRole {
	return awsauth.UploadRole{Account: s.Account, ARN: s.Settings.UploadRoleARN, Bucket: s.Settings.Bucket}
}
