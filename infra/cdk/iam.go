package main

import (
	"strings"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
	"github.com/cdklabs/cdk-nag-go/cdknag/v2"
)

// allow takes actions with spaces between.
func allow(actions string, resources ...*string) awsiam.PolicyStatement {
	return awsiam.NewPolicyStatement(&awsiam.PolicyStatementProps{Actions: jsii.Strings(strings.Fields(actions)...), Resources: &resources})
}

// onlyIf adds the condition that a key has a value.
func onlyIf(statement awsiam.PolicyStatement, key string, value *string) awsiam.PolicyStatement {
	statement.AddCondition(new("StringEquals"), map[string]*string{key: value})
	return statement
}

// arn names a resource of the stack's own account and region.
func arn(service, resource string) *string {
	return new(strings.Join([]string{"arn", *awscdk.Aws_PARTITION(), service, *awscdk.Aws_REGION(), *awscdk.Aws_ACCOUNT_ID(), resource}, ":"))
}

func newRole(scope constructs.Construct, id, service string, policies ...awsiam.IManagedPolicy) awsiam.Role {
	return awsiam.NewRole(scope, &id, &awsiam.RoleProps{
		AssumedBy: awsiam.NewServicePrincipal(new(service+".amazonaws.com"), nil), ManagedPolicies: &policies,
	})
}

func awsPolicy(name string) awsiam.IManagedPolicy {
	return awsiam.ManagedPolicy_FromAwsManagedPolicyName(&name)
}

// suppress excuses a construct and its children from one of cdk-nag's AwsSolutions rules.
func suppress(construct constructs.IConstruct, rule, reason string) {
	cdknag.NagSuppressions_AddResourceSuppressions(construct, &[]*cdknag.NagPackSuppression{
		{Id: new("AwsSolutions-" + rule), Reason: &reason},
	}, new(true))
}
