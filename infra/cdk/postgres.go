package main

import (
	"fmt"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsec2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsrds"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssecretsmanager"
	"github.com/aws/jsii-runtime-go"
)

const (
	postgresPort = 5432
	// postgresName is both the database and its owner.
	postgresName = "lowtide"
	// browserRole is made by the migrate function.
	browserRole = "lowtide_browser"
)

func (f *foundation) addPostgres() {
	instance := f.newPostgresInstance()
	login := instance.Secret()

	rotation := awssecretsmanager.HostedRotation_PostgreSqlSingleUser(&awssecretsmanager.SingleUserHostedRotationOptions{
		FunctionName: new(f.name + "-postgres-rotation"), Vpc: f.vpc, VpcSubnets: private, SecurityGroups: &[]awsec2.ISecurityGroup{f.clients},
	})
	schedule := login.AddRotationSchedule(new("Rotation"), &awssecretsmanager.RotationScheduleOptions{
		HostedRotation: rotation, AutomaticallyAfter: awscdk.Duration_Days(new(30.0)), RotateImmediatelyOnUpdate: new(false),
	})
	schedule.Node().AddDependency(f.wayOut())

	// Functions show the proxy an IAM token. Only the proxy and the migrations use the passwords.
	proxy := awsrds.NewDatabaseProxy(f.stack, new("PostgresProxy"), &awsrds.DatabaseProxyProps{
		DbProxyName: &f.name, ProxyTarget: awsrds.ProxyTarget_FromInstance(instance), Secrets: &[]awssecretsmanager.ISecret{login, f.newBrowserLogin()},
		Vpc: f.vpc, VpcSubnets: private, SecurityGroups: &[]awsec2.ISecurityGroup{f.admitClients("PostgresProxy", postgresPort, true, f.browser.group)},
		IamAuth: new(true), RequireTLS: new(true), MaxConnectionsPercent: new(90.0),
		// A frozen function says no goodbye, and may have pinned a connection.
		IdleClientTimeout: awscdk.Duration_Minutes(new(15.0)),
		BorrowTimeout:     awscdk.Duration_Seconds(new(20.0)),
	})
	proxyID := awscdk.Fn_Select(new(6.0), awscdk.Fn_Split(new(":"), proxy.DbProxyArn(), nil))
	as := func(user string) storeLogin {
		return storeLogin{url: postgresURL(user, proxy.Endpoint()), allow: allow("rds-db:connect", arn("rds-db", "dbuser:"+*proxyID+"/"+user))}
	}
	f.publishLogin("Postgres", as(postgresName))
	f.browser.postgres = as(browserRole)
	f.publish("PostgresDirectUrl", postgresURL(postgresName, instance.DbInstanceEndpointAddress()))
	f.publish("PostgresLoginArn", login.SecretArn())
	f.keep("PostgresInstance", instance.InstanceIdentifier())
}

func postgresURL(user string, host *string) *string {
	return new(fmt.Sprintf("postgres://%s@%s:%d/%s?sslmode=verify-full", user, *host, postgresPort, postgresName))
}

func (f *foundation) newBrowserLogin() awssecretsmanager.Secret {
	secret := awssecretsmanager.NewSecret(f.stack, new("BrowserLogin"), &awssecretsmanager.SecretProps{
		Description: new(f.name + ": The proxy's login to PostgreSQL for the Chromium task"),
		GenerateSecretString: &awssecretsmanager.SecretStringGenerator{
			SecretStringTemplate: jsii.Sprintf(`{"username": %q}`, browserRole), GenerateStringKey: new("password"), ExcludePunctuation: new(true),
		},
	})
	suppress(secret, "SMG4", "The task never sees this password, and only the functions, which have more rights, can reach the database with it.")
	f.publish("BrowserLoginArn", secret.SecretArn())
	return secret
}

func (f *foundation) newPostgresInstance() awsrds.DatabaseInstance {
	// No function runs longer. The proxy passes on no cancellation, and an open transaction holds up the change log.
	const longestCallMillis = "900000"
	instance := awsrds.NewDatabaseInstance(f.stack, new("Postgres"), &awsrds.DatabaseInstanceProps{
		Engine:       awsrds.DatabaseInstanceEngine_Postgres(&awsrds.PostgresInstanceEngineProps{Version: awsrds.PostgresEngineVersion_VER_17()}),
		InstanceType: awsec2.NewInstanceType(&f.postgres), MultiAz: &f.redundant,
		DatabaseName: new(postgresName), Credentials: awsrds.Credentials_FromGeneratedSecret(new(postgresName), nil),
		Vpc: f.vpc, VpcSubnets: isolated, SecurityGroups: &[]awsec2.ISecurityGroup{f.admitClients("Postgres", postgresPort, false)},
		StorageType: awsrds.StorageType_GP3, AllocatedStorage: &f.postgresGiB, MaxAllocatedStorage: new(5 * f.postgresGiB), StorageEncrypted: new(true),
		BackupRetention: awscdk.Duration_Days(&f.backupDays), DeleteAutomatedBackups: new(false), RemovalPolicy: awscdk.RemovalPolicy_SNAPSHOT,
		DeletionProtection: &f.redundant, EnablePerformanceInsights: &f.redundant,
		Parameters: &map[string]*string{
			"max_connections": jsii.Sprintf("%v", f.postgresConnections), "max_wal_size": jsii.Sprintf("%v", f.postgresLogGiB*1024),
			"rds.force_ssl": new("1"), "random_page_cost": new("1.1"), "jit": new("0"),
			"statement_timeout": new(longestCallMillis), "idle_in_transaction_session_timeout": new(longestCallMillis),
		},
	})
	if f.PostgresSnapshot != "" {
		restored := instance.Node().DefaultChild().(awsrds.CfnDBInstance)
		restored.SetDbSnapshotIdentifier(&f.PostgresSnapshot)
		for _, inherited := range []string{"DBName", "MasterUsername", "StorageEncrypted"} {
			restored.AddPropertyDeletionOverride(&inherited)
		}
	}
	suppress(instance, "RDS11", "Another port would hide nothing: the subnets have no route out, and only two security groups are let in.")
	if !f.redundant {
		suppress(instance, "RDS3", "A standby would double the cost of a size that is for trying things out.")
		suppress(instance, "RDS10", "This size is meant to be removed, and leaves a snapshot when it is.")
	}
	return instance
}
