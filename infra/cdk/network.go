package main

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsec2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslogs"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
)

var (
	// private subnets reach the internet through NAT. Sources are there, and so are Lambda's and STS's
	// endpoints, which Kafka's pollers call from the brokers' subnets.
	private  = &awsec2.SubnetSelection{SubnetType: awsec2.SubnetType_PRIVATE_WITH_EGRESS}
	isolated = &awsec2.SubnetSelection{SubnetType: awsec2.SubnetType_PRIVATE_ISOLATED}
)

func (f *foundation) addNetwork() {
	f.vpc = awsec2.NewVpc(f.stack, new("Vpc"), &awsec2.VpcProps{
		AvailabilityZones: f.zoneNames(),
		NatGateways:       new(ifRedundant(f.size, f.zones, 1)),
		SubnetConfiguration: &[]*awsec2.SubnetConfiguration{
			{Name: new("private"), SubnetType: private.SubnetType, CidrMask: new(20.0)},
			{Name: new("isolated"), SubnetType: isolated.SubnetType, CidrMask: new(24.0)},
			{Name: new("public"), SubnetType: awsec2.SubnetType_PUBLIC, CidrMask: new(24.0), MapPublicIpOnLaunch: new(false)},
		},
	})
	f.vpc.AddFlowLog(new("Refused"), &awsec2.FlowLogOptions{
		TrafficType: awsec2.FlowLogTrafficType_REJECT,
		Destination: awsec2.FlowLogDestination_ToCloudWatchLogs(f.newLogGroup("RefusedTraffic"), nil),
	})
	f.clients, f.browser.group = f.newSecurityGroup("Clients", true), f.newSecurityGroup("BrowserTasks", true)

	f.vpc.AddGatewayEndpoint(new("S3"), &awsec2.GatewayVpcEndpointOptions{Service: awsec2.GatewayVpcEndpointAwsService_S3()})
	if f.redundant {
		// The crawler can use up a NAT gateway's ports, which must not keep a function from its secrets.
		endpoint := f.vpc.AddInterfaceEndpoint(new("SecretsManager"), &awsec2.InterfaceVpcEndpointOptions{
			Service: awsec2.InterfaceVpcEndpointAwsService_SECRETS_MANAGER(), Subnets: private, Open: new(false),
		})
		endpoint.Connections().AllowDefaultPortFrom(awsec2.Peer_Ipv4(awsec2.Vpc_DEFAULT_CIDR_RANGE()), nil)
	}
	f.publishList("Subnets", f.subnets(private))
	f.publish("SecurityGroup", f.clients.SecurityGroupId())
}

// zoneNames needs no account, where CDK would look the zones up or settle for two.
func (f *foundation) zoneNames() *[]*string {
	if len(f.Zones) > 0 {
		return jsii.Strings(f.Zones...)
	}
	var names []*string
	for i := range int(f.zones) {
		names = append(names, awscdk.Fn_Select(jsii.Number(i), awscdk.Fn_GetAzs(nil)))
	}
	return &names
}

func (f *foundation) subnets(kind *awsec2.SubnetSelection) *[]*string {
	return f.vpc.SelectSubnets(kind).SubnetIds
}

// wayOut is what must exist before anything in a private subnet calls out. The VPC's own would leave out NAT.
func (f *foundation) wayOut() constructs.IDependable {
	return f.vpc.SelectSubnets(private).InternetConnectivityEstablished
}

func (f *foundation) newSecurityGroup(id string, callsOut bool) awsec2.SecurityGroup {
	return awsec2.NewSecurityGroup(f.stack, &id, &awsec2.SecurityGroupProps{Vpc: f.vpc, AllowAllOutbound: &callsOut})
}

// admitClients returns a store's security group, with one port open to the functions and to any others.
func (f *foundation) admitClients(store string, port float64, callsOut bool, others ...awsec2.SecurityGroup) awsec2.SecurityGroup {
	group := f.newSecurityGroup(store+"Access", callsOut)
	for _, peer := range append(others, f.clients) {
		group.AddIngressRule(peer, awsec2.Port_Tcp(&port), nil, nil)
	}
	return group
}

func (f *foundation) newLogGroup(id string) awslogs.LogGroup {
	return awslogs.NewLogGroup(f.stack, &id, &awslogs.LogGroupProps{Retention: awslogs.RetentionDays_ONE_MONTH, RemovalPolicy: awscdk.RemovalPolicy_DESTROY})
}
