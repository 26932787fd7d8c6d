package main

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awss3"
)

func (f *foundation) addBucket() {
	days := func(count float64) awscdk.Duration { return awscdk.Duration_Days(&count) }
	anything := &[]*string{new("*")}
	bucket := awss3.NewBucket(f.stack, new("Bucket"), &awss3.BucketProps{
		// An upload is read by its version, so a second file under the same key cannot cut the first short.
		Versioned:  new(true),
		Encryption: awss3.BucketEncryption_S3_MANAGED, BlockPublicAccess: awss3.BlockPublicAccess_BLOCK_ALL(), EnforceSSL: new(true),
		RemovalPolicy: kept,
		// Browsers upload to presigned addresses, whose signature is the guard.
		Cors: &[]*awss3.CorsRule{{AllowedMethods: &[]awss3.HttpMethods{awss3.HttpMethods_PUT}, AllowedOrigins: anything, AllowedHeaders: anything}},
		LifecycleRules: &[]*awss3.LifecycleRule{
			{Prefix: new("incoming/"), Expiration: days(14)},
			{Prefix: new("reports/"), Expiration: days(90)},
			{Prefix: new("checks/"), Expiration: days(1)},
			// The crawler removes a page after 30 days. This is for those that it loses track of.
			{Prefix: new("pages/"), Expiration: days(35)},
			{NoncurrentVersionExpiration: days(7), AbortIncompleteMultipartUploadAfter: days(1), ExpiredObjectDeleteMarker: new(true)},
		},
	})
	// The construct's own switch for this would bring a function with it.
	bucket.Node().DefaultChild().(awss3.CfnBucket).SetNotificationConfiguration(&awss3.CfnBucket_NotificationConfigurationProperty{
		EventBridgeConfiguration: &awss3.CfnBucket_EventBridgeConfigurationProperty{EventBridgeEnabled: true},
	})
	suppress(bucket, "S1", "Every upload has a row in PostgreSQL, and a log line for each crawled page would cost more than it tells.")
	f.publish("Bucket", bucket.BucketName())
	f.publish("BucketArn", bucket.BucketArn())
}
