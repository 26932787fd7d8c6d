package main

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsec2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsmsk"
	"github.com/aws/aws-cdk-go/awscdk/v2/customresources"
)

const (
	kafkaPort = 9098
	// kafkaVersion is the last that runs on t3 brokers, which need ZooKeeper.
	kafkaVersion   = "3.9.x"
	maxRecordBytes = 1 << 20
)

type topic struct {
	id, name    string
	partitions  float64
	recordBytes int
}

func (f *foundation) addKafka() {
	access := f.admitClients("Kafka", kafkaPort, true, f.browser.group)
	// Lambda's pollers take the cluster's own security group, and not their function's.
	access.AddIngressRule(access, awsec2.Port_AllTcp(), nil, nil)

	configuration := awsmsk.NewCfnConfiguration(f.stack, new("KafkaConfiguration"), &awsmsk.CfnConfigurationProps{
		Name: &f.name,
		ServerProperties: new(fmt.Sprintf("auto.create.topics.enable=false\nunclean.leader.election.enable=false\n"+
			"default.replication.factor=%v\nmin.insync.replicas=%v\n", f.zones, f.zones-1)),
	})
	cluster := awsmsk.NewCfnCluster(f.stack, new("Kafka"), &awsmsk.CfnClusterProps{
		ClusterName: &f.name, KafkaVersion: new(kafkaVersion), NumberOfBrokerNodes: &f.zones,
		ConfigurationInfo: &awsmsk.CfnCluster_ConfigurationInfoProperty{Arn: configuration.AttrArn(), Revision: configuration.AttrLatestRevisionRevision()},
		BrokerNodeGroupInfo: &awsmsk.CfnCluster_BrokerNodeGroupInfoProperty{
			InstanceType: &f.broker, ClientSubnets: f.subnets(private), SecurityGroups: &[]*string{access.SecurityGroupId()},
			StorageInfo: &awsmsk.CfnCluster_StorageInfoProperty{EbsStorageInfo: &awsmsk.CfnCluster_EBSStorageInfoProperty{VolumeSize: &f.brokerGiB}},
		},
		ClientAuthentication: &awsmsk.CfnCluster_ClientAuthenticationProperty{
			Sasl: &awsmsk.CfnCluster_SaslProperty{Iam: &awsmsk.CfnCluster_IamProperty{Enabled: true}},
		},
		EncryptionInfo: &awsmsk.CfnCluster_EncryptionInfoProperty{
			EncryptionInTransit: &awsmsk.CfnCluster_EncryptionInTransitProperty{ClientBroker: new("TLS"), InCluster: true},
		},
		LoggingInfo: &awsmsk.CfnCluster_LoggingInfoProperty{BrokerLogs: &awsmsk.CfnCluster_BrokerLogsProperty{
			CloudWatchLogs: &awsmsk.CfnCluster_CloudWatchLogsProperty{Enabled: true, LogGroup: f.newLogGroup("KafkaLogs").LogGroupName()},
		}},
	})
	f.publish("KafkaClusterArn", cluster.AttrArn())
	f.publish("KafkaBrokers", f.brokersOf(cluster))
	// A topic's or group's ARN is one of these, a slash and its name.
	nameAndID := *awscdk.Fn_Select(new(1.0), awscdk.Fn_Split(new(":cluster/"), cluster.AttrArn(), nil))
	f.publish("KafkaTopics", arn("kafka", "topic/"+nameAndID))
	f.publish("KafkaGroups", arn("kafka", "group/"+nameAndID))

	for _, t := range []topic{
		{"Events", "raw-price-events", f.rawPartitions, maxRecordBytes},
		{"Changes", "price-changes", f.changePartitions, maxRecordBytes},
		{"DeadLetters", "raw-price-events-dlq", 1, 2 * maxRecordBytes},
	} {
		awsmsk.NewCfnTopic(f.stack, new(t.id+"Topic"), &awsmsk.CfnTopicProps{
			ClusterArn: cluster.AttrArn(), TopicName: &t.name, PartitionCount: &t.partitions, ReplicationFactor: &f.zones, Configs: t.configs(),
		})
		f.publishPolicy("Write"+t.id,
			allow("kafka-cluster:Connect", cluster.AttrArn()),
			allow("kafka-cluster:DescribeTopic kafka-cluster:WriteData", new(*f.values["KafkaTopics"]+"/"+t.name)))
	}
}

// configs is JSON in base64, unlike a cluster's properties.
func (t topic) configs() *string {
	const batchHeaderBytes = 1024
	text, _ := json.Marshal(map[string]string{ // Strings always encode.
		"retention.ms": strconv.FormatInt((7 * 24 * time.Hour).Milliseconds(), 10),
		// Only a closed segment expires, and a quiet partition would keep one open for a week.
		"segment.ms":             strconv.FormatInt((12 * time.Hour).Milliseconds(), 10),
		"message.timestamp.type": "LogAppendTime",
		"max.message.bytes":      strconv.Itoa(t.recordBytes + batchHeaderBytes),
	})
	return new(base64.StdEncoding.EncodeToString(text))
}

// brokersOf asks MSK, since CloudFormation has no attribute for a cluster's addresses.
func (f *foundation) brokersOf(cluster awsmsk.CfnCluster) *string {
	const field = "BootstrapBrokerStringSaslIam"
	logs := f.newLogGroup("KafkaLookupLogs")
	role := newRole(f.stack, "KafkaLookupRole", "lambda")
	logs.GrantWrite(role)
	lookup := customresources.NewAwsCustomResource(f.stack, new("KafkaLookup"), &customresources.AwsCustomResourceProps{
		OnUpdate: &customresources.AwsSdkCall{
			Service: new("kafka"), Action: new("GetBootstrapBrokers"), Parameters: map[string]*string{"ClusterArn": cluster.AttrArn()},
			PhysicalResourceId: customresources.PhysicalResourceId_Of(cluster.AttrArn()), OutputPaths: &[]*string{new(field)},
		},
		Policy: customresources.AwsCustomResourcePolicy_FromStatements(&[]awsiam.PolicyStatement{allow("kafka:GetBootstrapBrokers", cluster.AttrArn())}),
		Role:   role, LogGroup: logs, InstallLatestAwsSdk: new(false),
	})
	provider := f.stack.Node().FindChild(new("AWS" + strings.ReplaceAll(*customresources.AwsCustomResource_PROVIDER_FUNCTION_UUID(), "-", "")))
	suppress(provider, "L1", "CDK chooses the runtime of its own function.")
	return lookup.GetResponseField(new(field))
}
