package kafka

import (
	"context"
	"crypto/tls"

	"github.com/aws/aws-sdk-go-v2/aws"
	mskiam "github.com/segmentio/kafka-go/sasl/aws_msk_iam_v2"
	"github.com/twmb/franz-go/pkg/kgo"
	franzaws "github.com/twmb/franz-go/pkg/sasl/aws"
)

// UseIAM has each connection use TLS and sign in as MSK wants. Call it before any other method.
func (c *Cluster) UseIAM(account aws.Config) {
	c.transport.TLS, c.transport.SASL = &tls.Config{}, mskiam.NewMechanism(account)
	c.adminOptions = append(c.adminOptions, kgo.DialTLS(), kgo.SASL(franzaws.ManagedStreamingIAM(func(ctx context.Context) (franzaws.Auth, error) {
		keys, err := account.Credentials.Retrieve(ctx)
		return franzaws.Auth{AccessKey: keys.AccessKeyID, SecretKey: keys.SecretAccessKey, SessionToken: keys.SessionToken}, err
	})))
}
