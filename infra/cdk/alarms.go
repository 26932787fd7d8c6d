package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	cw "github.com/aws/aws-cdk-go/awscdk/v2/awscloudwatch"
	"github.com/aws/aws-cdk-go/awscdk/v2/awscloudwatchactions"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssns"
	"github.com/aws/aws-cdk-go/awscdk/v2/interfaces/interfacesawscloudwatch"
)

// alarm goes off when its metric is past a limit for some minutes.
type alarm struct {
	// kind is a heading in docs/operations.md, and of tells apart the alarms of a kind.
	kind, of string
	metric   cw.IMetric
	limit    float64
	minutes  float64
	// low is for a metric that must stay above its limit, and vital for one that must not stop coming.
	low, vital bool
}

func (w watch) alarms() []alarm {
	const gibibyte = 1 << 30
	// With few requests, one failure would be a large share. A viewer past the cap on streams is no failure.
	failing := cw.NewMathExpression(&cw.MathExpressionProps{
		Expression: new("IF(errors - FILL(refused, 0) >= 5, 100 * (errors - FILL(refused, 0)) / requests, 0)"), Label: new("% of requests"), Period: awscdk.Duration_Minutes(new(1.0)),
		UsingMetrics: &map[string]cw.IMetric{
			"errors": w.gateway("5XXError", "Sum"), "requests": w.gateway("Count", "SampleCount"), "refused": lambda(w.function("event-stream"), "Throttles", "Sum"),
		},
	})
	alarms := []alarm{
		{kind: "Dead letters", metric: w.own("DeadLetters"), minutes: 1},
		{kind: "Failing sources", metric: w.own("FailingSources"), minutes: 5},
		{kind: "Scraper drift", metric: w.own("DriftingScrapers"), minutes: 1},
		{kind: "Store unreachable", metric: w.own("UnreachableStores"), minutes: 3, vital: true},
		{kind: "API errors", metric: failing, limit: 1, minutes: 3},
		{kind: "API latency", metric: w.latency("p99"), limit: 1000, minutes: 5},
		{kind: "Function errors", of: "chores", metric: metric(namespace+"/"+w.name, "FailedChores", "Sum"), minutes: 5},
		// RDS adds storage when a tenth is left, so this is past its last step.
		{kind: "Storage low", of: "postgres", metric: w.database("FreeStorageSpace", "Minimum"), limit: 0.08 * w.postgresGiB * gibibyte, minutes: 5, low: true},
		{kind: "Storage low", of: "clickhouse", metric: w.own("HistoryDiskUsed"), limit: 80, minutes: 5},
	}
	for i, disk := range w.brokerDisks() {
		alarms = append(alarms, alarm{kind: "Storage low", of: fmt.Sprint("kafka-", i+1), metric: disk, limit: 80, minutes: 5})
	}
	for _, group := range w.groups() {
		alarms = append(alarms, alarm{kind: "Consumer behind", of: group, metric: w.own("ConsumerLagSeconds", "Group", group), limit: 300, minutes: 2, vital: true})
	}
	for _, function := range w.functions {
		errors := alarm{kind: "Function errors", of: function.Folder, metric: lambda(function, "Errors", "Sum"), minutes: 3}
		if slices.Contains([]string{"housekeeper", "feed-ingest", "migrate"}, function.Folder) {
			errors.minutes = 1 // These are not called every minute.
		}
		alarms = append(alarms, errors)
	}
	return alarms
}

func (w watch) addAlarms() (made []interfacesawscloudwatch.IAlarmRef) {
	notify := awscloudwatchactions.NewSnsAction(w.newAlarmTopic())
	for _, a := range w.alarms() {
		anchor := strings.ReplaceAll(strings.ToLower(a.kind), " ", "-")
		name := strings.TrimSuffix(anchor+"-"+a.of, "-")
		props := &cw.AlarmProps{
			AlarmName: new(w.name + "-" + name), AlarmDescription: new(a.kind + ". What to do: docs/operations.md#" + anchor),
			Metric: a.metric, Threshold: &a.limit, ComparisonOperator: cw.ComparisonOperator_GREATER_THAN_THRESHOLD,
			// A schedule's tick can fall anywhere in its minute, so a minute may have no value.
			DatapointsToAlarm: &a.minutes, EvaluationPeriods: new(a.minutes + 2), TreatMissingData: cw.TreatMissingData_NOT_BREACHING,
		}
		if a.low {
			props.ComparisonOperator = cw.ComparisonOperator_LESS_THAN_THRESHOLD
		}
		if a.vital {
			props.TreatMissingData = cw.TreatMissingData_BREACHING
		}
		added := cw.NewAlarm(w.stack, &name, props)
		added.AddAlarmAction(notify)
		made = append(made, added)
	}
	return made
}

func (w watch) newAlarmTopic() awssns.Topic {
	topic := awssns.NewTopic(w.stack, new("Alarms"), &awssns.TopicProps{TopicName: new(w.name + "-alarms"), EnforceSSL: new(true)})
	// The policy that demands TLS replaces the default one, which let CloudWatch in.
	publish := onlyIf(allow("sns:Publish", topic.TopicArn()), "aws:SourceAccount", awscdk.Aws_ACCOUNT_ID())
	publish.AddPrincipals(awsiam.NewServicePrincipal(new("cloudwatch.amazonaws.com"), nil))
	topic.AddToResourcePolicy(publish)
	if w.AlarmEmail != "" {
		awssns.NewSubscription(w.stack, new("AlarmEmail"), &awssns.SubscriptionProps{
			Topic: topic, Protocol: awssns.SubscriptionProtocol_EMAIL, Endpoint: &w.AlarmEmail,
		})
	}
	return topic
}
