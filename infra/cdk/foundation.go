package main

import (
	"cmp"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsapigateway"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsec2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssecretsmanager"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsssm"
)

// deployment is one Lowtide. Its name is that of the stack that SAM makes.
type deployment struct {
	name string
	size
	choices
}

// path is where the foundation keeps a value in Parameter Store.
func (d deployment) path(name string) *string { return new("/" + d.name + "/" + name) }

// foundation is the stack of all that holds data or takes long to make.
type foundation struct {
	deployment
	stack awscdk.Stack
	vpc   awsec2.Vpc
	// clients is the security group of the functions, which the stores let in.
	clients awsec2.SecurityGroup
	browser browserAccess
	// values and policies are what has been published, by name.
	values   map[string]*string
	policies map[string]awsiam.IManagedPolicy
	// parameters are template.yaml's: the team's choices, and where each published value is.
	parameters map[string]string
}

// kept outlives its stack, unless the stack never came to be.
const kept = awscdk.RemovalPolicy_RETAIN_ON_UPDATE_OR_DELETE

func newFoundation(app awscdk.App, d deployment) *foundation {
	f := &foundation{
		deployment: d, values: map[string]*string{}, policies: map[string]awsiam.IManagedPolicy{},
		stack: awscdk.NewStack(app, new(d.name+"-foundation"), &awscdk.StackProps{
			Description: new("Lowtide's network and stores"), TerminationProtection: &d.redundant,
		}),
		parameters: map[string]string{
			"Size": d.size.name, "Country": cmp.Or(d.Country, "US"), "MailFrom": d.MailFrom, "Domain": d.Domain,
			"CertificateArn": d.CertificateArn, "CrawlerContact": d.CrawlerContact, "ProxiesArn": d.ProxiesArn,
			"Caps": d.size.name, "PostgresSnapshot": d.PostgresSnapshot,
		},
	}
	if d.Paused {
		f.parameters["Caps"] = "paused"
	}
	awscdk.Tags_Of(f.stack).Add(new("lowtide"), &d.size.name, nil)
	f.addNetwork()
	f.addKafka()
	f.addPostgres()
	f.addCache()
	f.addClickHouse()
	f.addBucket()
	f.addBrowser()
	f.addSecrets()
	f.addGatewayLogRole()
	return f
}

// keep puts a value in Parameter Store. Unlike an export, it can change while another stack uses it.
func (f *foundation) keep(name string, value *string) {
	awsssm.NewStringParameter(f.stack, new(name+"Parameter"), &awsssm.StringParameterProps{ParameterName: f.path(name), StringValue: value})
}

// publish gives a value to template.yaml's parameter of the same name.
func (f *foundation) publish(name string, value *string) {
	f.keep(name, value)
	f.values[name], f.parameters[name] = value, *f.path(name)
}

func (f *foundation) publishList(name string, values *[]*string) {
	awsssm.NewStringListParameter(f.stack, new(name+"Parameter"), &awsssm.StringListParameterProps{ParameterName: f.path(name), StringListValue: values})
	f.parameters[name] = *f.path(name)
}

// publishPolicy publishes one way of using a store, for the roles that need it.
func (f *foundation) publishPolicy(name string, statements ...awsiam.PolicyStatement) awsiam.ManagedPolicy {
	policy := awsiam.NewManagedPolicy(f.stack, &name, &awsiam.ManagedPolicyProps{Statements: &statements})
	f.policies[name] = policy
	f.publish(name, policy.ManagedPolicyArn())
	return policy
}

// storeLogin is a store's address for one of its users, and the permission to log in as that user.
type storeLogin struct {
	url   *string
	allow awsiam.PolicyStatement
}

// publishLogin publishes the functions' login to a store.
func (f *foundation) publishLogin(store string, login storeLogin) {
	f.publishPolicy("Use"+store, login.allow)
	f.publish(store+"Url", login.url)
}

func (f *foundation) addSecrets() {
	admin := f.newSecret("AdminToken", "The key to every route")
	suppress(admin, "SMG4", "People and scripts hold this token, so an operator rotates it. The functions follow within a minute.")
	f.publish("AdminTokenArn", admin.SecretArn())

	signing := f.newSecret("SigningSecret", "Signs shoppers' links and Web Push messages")
	suppress(signing, "SMG4", "A new value would break every unsubscribe link and push subscription.")
	f.publish("SigningSecretArn", signing.SecretArn())
}

func (f *foundation) newSecret(id, description string) awssecretsmanager.Secret {
	return awssecretsmanager.NewSecret(f.stack, &id, &awssecretsmanager.SecretProps{
		Description: new(f.name + ": " + description), RemovalPolicy: kept,
		GenerateSecretString: &awssecretsmanager.SecretStringGenerator{ExcludePunctuation: new(true), PasswordLength: new(48.0)},
	})
}

// addGatewayLogRole sets the role without which no stage in the region can have access logs. Other
// APIs come to rely on it, so it stays.
func (f *foundation) addGatewayLogRole() {
	role := newRole(f.stack, "GatewayLogRole", "apigateway", awsPolicy("service-role/AmazonAPIGatewayPushToCloudWatchLogs"))
	suppress(role, "IAM4", "API Gateway checks the role for the permissions of this policy.")
	account := awsapigateway.NewCfnAccount(f.stack, new("GatewayAccount"), &awsapigateway.CfnAccountProps{CloudWatchRoleArn: role.RoleArn()})
	role.ApplyRemovalPolicy(awscdk.RemovalPolicy_RETAIN)
	account.ApplyRemovalPolicy(awscdk.RemovalPolicy_RETAIN, nil)
}
