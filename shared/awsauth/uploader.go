package awsauth

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"lowtide/shared/upload"
)

// S3Credentials are in the format that AWS's tools and SDKs read from a credential_process.
type S3Credentials struct {
	Version         int       `json:"Version" enum:"1"`
	AccessKeyID     string    `json:"AccessKeyId"`
	SecretAccessKey string    `json:"SecretAccessKey"`
	SessionToken    string    `json:"SessionToken"`
	Expiration      time.Time `json:"Expiration"`
}

// UploadRole is the role that may write any retailer's feeds and read any retailer's reports.
type UploadRole struct {
	Account     aws.Config
	ARN, Bucket string
}

// Lend returns credentials that reach one retailer's part of the bucket for an hour, the longest
// that one role can lend another.
func (r UploadRole) Lend(ctx context.Context, retailer string) (S3Credentials, error) {
	policy, err := r.narrowedTo(retailer)
	if err != nil {
		return S3Credentials{}, err
	}
	output, err := sts.NewFromConfig(r.Account).AssumeRole(ctx, &sts.AssumeRoleInput{
		RoleArn: &r.ARN, RoleSessionName: new("@" + retailer), Policy: &policy, DurationSeconds: aws.Int32(3600),
	})
	if err != nil {
		return S3Credentials{}, fmt.Errorf("assume %s: %w", r.ARN, err)
	}
	lent := output.Credentials
	return S3Credentials{
		Version: 1, AccessKeyID: *lent.AccessKeyId, SecretAccessKey: *lent.SecretAccessKey, SessionToken: *lent.SessionToken, Expiration: *lent.Expiration,
	}, nil
}

// narrowedTo is a session policy: the credentials can do only what both it and the role allow.
// A retailer's ID cannot hold a wildcard or a slash.
func (r UploadRole) narrowedTo(retailer string) (string, error) {
	type object = map[string]any
	role, err := arn.Parse(r.ARN)
	if err != nil {
		return "", fmt.Errorf("the upload role: %w", err)
	}
	bucket, reports := "arn:"+role.Partition+":s3:::"+r.Bucket, upload.Reports+retailer+"/*"
	policy, err := json.Marshal(object{"Version": "2012-10-17", "Statement": []object{
		{"Effect": "Allow", "Action": []string{"s3:PutObject", "s3:AbortMultipartUpload"}, "Resource": bucket + "/" + upload.Incoming + retailer + "/*"},
		{"Effect": "Allow", "Action": []string{"s3:GetObject"}, "Resource": bucket + "/" + reports},
		{"Effect": "Allow", "Action": []string{"s3:ListBucket"}, "Resource": bucket, "Condition": object{"StringLike": object{"s3:prefix": reports}}},
	}})
	return string(policy), err
}
