package main

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsautoscaling"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsdlm"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsec2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssecretsmanager"
	"github.com/aws/jsii-runtime-go"
)

const clickHousePort = 8443

//go:embed clickhouse.sh
var clickHouseScript string

func (f *foundation) addClickHouse() {
	// Parameter Store holds no empty value.
	url, login, certificate := &f.ClickHouseURL, &f.ClickHouseLoginArn, new("none")
	secrets := []*string{login}
	if f.ClickHouseURL == "" {
		url, login, certificate = f.addClickHouseServer()
		secrets = []*string{login, certificate}
	}
	f.publishPolicy("UseClickHouse", allow("secretsmanager:GetSecretValue", secrets...))
	f.publish("ClickHouseUrl", url)
	f.publish("ClickHouseLoginArn", login)
	f.publish("ClickHouseCaArn", certificate)
}

// addClickHouseServer keeps an address and a volume, which pass from each instance to the next.
func (f *foundation) addClickHouseServer() (url, loginArn, certificateArn *string) {
	subnet := (*f.vpc.PrivateSubnets())[0]
	address := awsec2.NewCfnNetworkInterface(f.stack, new("ClickHouseAddress"), &awsec2.CfnNetworkInterfaceProps{
		SubnetId: subnet.SubnetId(), GroupSet: &[]any{f.admitClients("ClickHouse", clickHousePort, true).SecurityGroupId()},
	})
	volume := f.newClickHouseVolume(subnet.AvailabilityZone())
	login := awssecretsmanager.NewSecret(f.stack, new("ClickHouseLogin"), &awssecretsmanager.SecretProps{
		GenerateSecretString: &awssecretsmanager.SecretStringGenerator{
			SecretStringTemplate: new(`{"username": "lowtide"}`), GenerateStringKey: new("password"), ExcludePunctuation: new(true),
		},
	})
	suppress(login, "SMG4", "Secrets Manager has no rotation for ClickHouse. An operator stores a new password, and the server takes it within a minute.")
	certificate := awssecretsmanager.NewSecret(f.stack, new("ClickHouseCertificate"), nil)
	suppress(certificate, "SMG4", "This is the server's public certificate, which the server writes.")

	role := newRole(f.stack, "ClickHouseRole", "ec2", awsPolicy("AmazonSSMManagedInstanceCore"))
	for _, statement := range []awsiam.PolicyStatement{
		allow("ec2:DescribeVolumes", new("*")),
		allow("ec2:AttachVolume", arn("ec2", "volume/"+*volume.Ref()), arn("ec2", "instance/*")),
		allow("secretsmanager:GetSecretValue", login.SecretArn()),
		allow("secretsmanager:PutSecretValue", certificate.SecretArn()),
		allow("cloudformation:SignalResource", awscdk.Aws_STACK_ID()),
		onlyIf(allow("cloudwatch:PutMetricData", new("*")), "cloudwatch:namespace", new(namespace)),
	} {
		role.AddToPolicy(statement)
	}
	suppress(role, "IAM4", "Session Manager, the only way in, needs this policy.")
	suppress(role, "IAM5", "DescribeVolumes and PutMetricData take no resource, and the instance's ID is not known beforehand.")

	f.keepOneInstance(role, address, subnet.AvailabilityZone(), []string{
		"AWS_REGION=" + *awscdk.Aws_REGION(), "STACK=" + *awscdk.Aws_STACK_NAME(), "GROUP=" + clickHouseGroup, "DEPLOYMENT=" + f.name,
		"ADDRESS=" + *address.AttrPrimaryPrivateIpAddress(), fmt.Sprint("PORT=", clickHousePort), "VOLUME=" + *volume.Ref(),
		"LOGIN=" + *login.SecretArn(), "CERTIFICATE=" + *certificate.SecretArn(),
	})
	return jsii.Sprintf("https://%s:%d/default", *address.AttrPrimaryPrivateIpAddress(), clickHousePort), login.SecretArn(), certificate.SecretArn()
}

const clickHouseGroup = "ClickHouse"

// keepOneInstance uses a group, which ends an instance before it starts the next. CloudFormation
// alone would start the new one while the old one still had the address and the volume.
func (f *foundation) keepOneInstance(role awsiam.Role, address awsec2.CfnNetworkInterface, zone *string, variables []string) {
	const patience = "PT20M"
	script := strings.Replace(clickHouseScript, "@VARIABLES@", strings.Join(variables, "\n"), 1)
	profile := awsiam.NewInstanceProfile(f.stack, new("ClickHouseProfile"), &awsiam.InstanceProfileProps{Role: role})
	image := awsec2.MachineImage_LatestAmazonLinux2023(&awsec2.AmazonLinux2023ImageSsmParameterProps{CpuType: awsec2.AmazonLinuxCpuType_ARM_64})
	launch := awsec2.NewCfnLaunchTemplate(f.stack, new("ClickHouseLaunch"), &awsec2.CfnLaunchTemplateProps{
		LaunchTemplateData: &awsec2.CfnLaunchTemplate_LaunchTemplateDataProperty{
			InstanceType: &f.clickHouse, ImageId: image.GetImage(f.stack).ImageId, UserData: awscdk.Fn_Base64(&script),
			IamInstanceProfile: &awsec2.CfnLaunchTemplate_IamInstanceProfileProperty{Arn: profile.InstanceProfileArn()},
			MetadataOptions:    &awsec2.CfnLaunchTemplate_MetadataOptionsProperty{HttpTokens: new("required")},
			NetworkInterfaces: []any{&awsec2.CfnLaunchTemplate_NetworkInterfaceProperty{
				DeviceIndex: new(0.0), NetworkInterfaceId: address.Ref(), DeleteOnTermination: false,
			}},
			BlockDeviceMappings: []any{&awsec2.CfnLaunchTemplate_BlockDeviceMappingProperty{
				DeviceName: new("/dev/xvda"), Ebs: &awsec2.CfnLaunchTemplate_EbsProperty{Encrypted: true, VolumeType: new("gp3"), VolumeSize: new(12.0)},
			}},
		},
	})
	group := awsautoscaling.NewCfnAutoScalingGroup(f.stack, new(clickHouseGroup), &awsautoscaling.CfnAutoScalingGroupProps{
		MinSize: new("1"), MaxSize: new("1"), Cooldown: new("60"), AvailabilityZones: &[]*string{zone},
		LaunchTemplate: &awsautoscaling.CfnAutoScalingGroup_LaunchTemplateSpecificationProperty{LaunchTemplateId: launch.Ref(), Version: launch.AttrLatestVersionNumber()},
	})
	group.Node().AddDependency(role, f.wayOut())
	group.CfnOptions().SetCreationPolicy(&awscdk.CfnCreationPolicy{ResourceSignal: &awscdk.CfnResourceSignal{Timeout: new(patience)}})
	group.CfnOptions().SetUpdatePolicy(&awscdk.CfnUpdatePolicy{AutoScalingRollingUpdate: &awscdk.CfnAutoScalingRollingUpdate{
		MinInstancesInService: new(0.0), WaitOnResourceSignals: new(true), PauseTime: new(patience),
	}})
	suppress(group, "AS3", "The group never scales, and an alarm tells when ClickHouse does not answer.")
}

func (f *foundation) newClickHouseVolume(zone *string) awsec2.CfnVolume {
	// A volume cannot change its snapshot, so each restoration is a resource of its own.
	volume := awsec2.NewCfnVolume(f.stack, new("ClickHouseVolume"+f.ClickHouseSnapshot), &awsec2.CfnVolumeProps{
		AvailabilityZone: zone, Size: &f.clickHouseGiB, VolumeType: new("gp3"), Encrypted: true,
		Tags: &[]*awscdk.CfnTag{{Key: new("Name"), Value: new(f.name + "-clickhouse")}},
	})
	volume.ApplyRemovalPolicy(kept, nil)
	if f.ClickHouseSnapshot != "" {
		volume.SetSnapshotId(&f.ClickHouseSnapshot)
	}
	role := newRole(f.stack, "SnapshotRole", "dlm", awsPolicy("service-role/AWSDataLifecycleManagerServiceRole"))
	suppress(role, "IAM4", "This is the policy that Data Lifecycle Manager is documented to need.")
	awsdlm.NewCfnLifecyclePolicy(f.stack, new("ClickHouseSnapshots"), &awsdlm.CfnLifecyclePolicyProps{
		Description: new(f.name + " price history"), State: new("ENABLED"), ExecutionRoleArn: role.RoleArn(),
		PolicyDetails: &awsdlm.CfnLifecyclePolicy_PolicyDetailsProperty{
			ResourceTypes: jsii.Strings("VOLUME"), TargetTags: []any{&awscdk.CfnTag{Key: new("Name"), Value: new(f.name + "-clickhouse")}},
			Schedules: []any{&awsdlm.CfnLifecyclePolicy_ScheduleProperty{
				Name: new("daily"), CopyTags: true,
				CreateRule: &awsdlm.CfnLifecyclePolicy_CreateRuleProperty{Interval: new(24.0), IntervalUnit: new("HOURS")},
				RetainRule: &awsdlm.CfnLifecyclePolicy_RetainRuleProperty{Count: &f.backupDays},
			}},
		},
	})
	return volume
}
