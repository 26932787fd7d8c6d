// Package awsauth gets logins and credentials from AWS: IAM tokens, rotating secrets and roles.
package awsauth

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	rdsauth "github.com/aws/aws-sdk-go-v2/feature/rds/auth"

	"lowtide/shared/login"
)

// RDSToken signs a password that RDS or its proxy takes for 15 minutes.
func RDSToken(account aws.Config) login.Step {
	return func(ctx context.Context, address string, l *login.Login) (err error) {
		l.Password, err = rdsauth.BuildAuthToken(ctx, address, account.Region, l.User, account.Credentials)
		return err
	}
}

// ElastiCacheToken does the same for a replication group. The SDK has no function for it.
func ElastiCacheToken(account aws.Config, group string) login.Step {
	return func(ctx context.Context, _ string, l *login.Login) error {
		keys, err := account.Credentials.Retrieve(ctx)
		if err != nil {
			return err
		}
		query := url.Values{"Action": {"connect"}, "User": {l.User}, "X-Amz-Expires": {"900"}}
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+strings.ToLower(group)+"/?"+query.Encode(), nil)
		if err != nil {
			return err
		}
		signed, _, err := v4.NewSigner().PresignHTTP(ctx, keys, request, fmt.Sprintf("%x", sha256.Sum256(nil)), "elasticache", account.Region, time.Now())
		l.Password = strings.TrimPrefix(signed, "http://")
		return err
	}
}
