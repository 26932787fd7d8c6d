package main

import (
	_ "embed"
	"fmt"
	"runtime"
	"time"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsec2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsecs"
	"github.com/aws/jsii-runtime-go"
)

// browserAccess is the task's own way to the stores. It runs shops' scripts without Chromium's
// sandbox, so it shares neither the functions' logins nor their security group.
type browserAccess struct {
	group           awsec2.SecurityGroup
	postgres, cache storeLogin
}

// browserACL lets the task take its turns at shops' hosts, and touch no other key of the cache.
//
//go:embed browser.acl
var browserACL string

// addBrowser describes the task that renders pages in Chromium. The crawler starts it when there are some.
func (f *foundation) addBrowser() {
	cluster := awsecs.NewCluster(f.stack, new("Browsers"), &awsecs.ClusterProps{Vpc: f.vpc, ClusterName: &f.name})
	suppress(cluster, "ECS4", "Tasks last minutes, and the crawler reports those that fail.")

	role := newRole(f.stack, "BrowserRole", "ecs-tasks", f.policies["WriteEvents"])
	role.AddToPolicy(f.browser.postgres.allow)
	role.AddToPolicy(f.browser.cache.allow)
	role.AddToPolicy(allow("s3:PutObject", new(*f.values["BucketArn"]+"/pages/*")))
	if f.ProxiesArn != "" {
		role.AddToPolicy(allow("secretsmanager:GetSecretValue", &f.ProxiesArn))
	}
	suppress(role, "IAM5", "Each page is stored under a new key below pages/.")

	// The image is built on the deploying machine, which then needs no emulator.
	architecture := awsecs.CpuArchitecture_X86_64()
	if runtime.GOARCH == "arm64" {
		architecture = awsecs.CpuArchitecture_ARM64()
	}
	task := awsecs.NewFargateTaskDefinition(f.stack, new("Browser"), &awsecs.FargateTaskDefinitionProps{
		Family: new(f.name + "-browser"), Cpu: new(1024.0), MemoryLimitMiB: new(2048.0), TaskRole: role,
		RuntimePlatform: &awsecs.RuntimePlatform{CpuArchitecture: architecture, OperatingSystemFamily: awsecs.OperatingSystemFamily_LINUX()},
	})
	// The crawler goes on starting the old revision until the migrations have run and it is replaced.
	task.Node().DefaultChild().(awscdk.CfnResource).CfnOptions().SetUpdateReplacePolicy(awscdk.CfnDeletionPolicy_RETAIN)
	task.Node().DefaultChild().(awscdk.CfnResource).CfnOptions().SetDeletionPolicy(awscdk.CfnDeletionPolicy_DELETE)
	task.AddContainer(new("browser"), &awsecs.ContainerDefinitionOptions{
		Image: awsecs.ContainerImage_FromAsset(new(root), &awsecs.AssetImageProps{
			File: new("infra/browser/Dockerfile"), IgnoreMode: awscdk.IgnoreMode_DOCKER,
			// Built afresh, and at least once in any week that has a deployment, for Chromium's security fixes.
			CacheDisabled: new(true), ExtraHash: new(fmt.Sprint(time.Now().ISOWeek())),
			Exclude: jsii.Strings(".*", "bin", "dist", "docs", "infra/cdk", "infra/aws.yaml"),
		}),
		Environment:     f.browserSettings(),
		LinuxParameters: awsecs.NewLinuxParameters(f.stack, new("BrowserInit"), &awsecs.LinuxParametersProps{InitProcessEnabled: new(true)}),
		Logging:         awsecs.LogDrivers_AwsLogs(&awsecs.AwsLogDriverProps{StreamPrefix: new("browser"), LogGroup: f.newLogGroup("BrowserLogs")}),
	})
	suppress(task, "ECS2", "The environment has addresses and no secret.")
	suppress(task.ExecutionRole(), "IAM5", "ecr:GetAuthorizationToken takes no resource.")

	policy := f.publishPolicy("RunBrowser",
		onlyIf(allow("ecs:RunTask", arn("ecs", "task-definition/"+*task.Family()+":*")), "ecs:cluster", cluster.ClusterArn()),
		allow("ecs:DescribeTasks", arn("ecs", "task/"+f.name+"/*")),
		onlyIf(allow("iam:PassRole", role.RoleArn(), task.ExecutionRole().RoleArn()), "iam:PassedToService", new("ecs-tasks.amazonaws.com")))
	suppress(policy, "IAM5", "The wildcards stand for the revisions of one task definition and the tasks of one cluster.")
	f.publish("BrowserCluster", cluster.ClusterName())
	f.publish("BrowserSecurityGroup", f.browser.group.SecurityGroupId())
	f.publish("BrowserTask", task.TaskDefinitionArn())
}

func (f *foundation) browserSettings() *map[string]*string {
	yes := new("true")
	return &map[string]*string{
		"LOWTIDE_DEPLOYMENT":      &f.name,
		"LOWTIDE_POSTGRES_URL":    new(*f.browser.postgres.url + "&pool_max_conns=4"),
		"LOWTIDE_POSTGRES_IAM":    yes,
		"LOWTIDE_REDIS_URL":       f.browser.cache.url,
		"LOWTIDE_REDIS_CLUSTER":   yes,
		"LOWTIDE_REDIS_IAM_CACHE": f.values["CacheId"],
		"LOWTIDE_KAFKA_BROKERS":   f.values["KafkaBrokers"],
		"LOWTIDE_KAFKA_IAM":       yes,
		"LOWTIDE_BUCKET":          f.values["Bucket"],
		"LOWTIDE_CRAWLER_CONTACT": &f.CrawlerContact,
		"LOWTIDE_PROXIES_ARN":     &f.ProxiesArn,
	}
}
