package checks

import (
	"cmp"
	"fmt"
	"go/constant"
	"go/types"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/infra/cdk/cfn"
)

const sdk = "github.com/aws/aws-sdk-go-v2/service/"

// otherwiseNamed has the SDK's operations whose permission has another name.
var otherwiseNamed = map[string][]string{
	"s3:HeadObject": {"s3:GetObject"}, "s3:HeadBucket": {"s3:ListBucket"}, "s3:ListObjectsV2": {"s3:ListBucket"},
	"s3:DeleteObjects": {"s3:DeleteObject"},
	"sesv2:SendEmail":  {"ses:SendEmail", "ses:SendRawEmail"},
	"ecs:RunTask":      {"ecs:RunTask", "iam:PassRole"},
}

// kafkaCalls has what the calls of both Kafka clients take, besides a connection.
var kafkaCalls = map[string]string{
	"kafka.Writer.WriteMessages": "DescribeTopic WriteData",
	"kafka.Client.ListOffsets":   "DescribeTopic",
	"kafka.Client.OffsetFetch":   "DescribeTopic DescribeGroup",
	"kafka.Client.OffsetCommit":  "ReadData AlterGroup",
	"kafka.Client.Fetch":         "DescribeTopic ReadData",

	"kadm.Client.ListOffsetsAfterMilli": "DescribeTopic",
	"kadm.Client.FetchOffsets":          "DescribeTopic DescribeGroup",
	"kadm.Client.CommitAllOffsets":      "ReadData AlterGroup",
}

// needs works out what a program's role must allow, and for each the reason.
func (d *deployment) needs(t *testing.T, p program) map[grant]string {
	needs := map[grant]string{}
	for object := range p.reached {
		for _, need := range slices.Concat(sdkNeeds(object), d.kafkaNeeds(t, object), p.loginNeeds(object)) {
			needs[need] = p.path(object)
		}
	}
	// Every function reads these when it starts or first uses them.
	for _, setting := range []string{"ADMIN_TOKEN_ARN", "SIGNING_SECRET_ARN", "PROXIES_ARN", "BROWSER_LOGIN_ARN"} {
		if secret := p.setting(setting); secret != "" {
			needs[grant{"secretsmanager:GetSecretValue", secret}] = setting
		}
	}
	if role := p.setting("UPLOAD_ROLE_ARN"); role != "" {
		needs[grant{"sts:AssumeRole", role}] = "UPLOAD_ROLE_ARN"
	}
	if p.Group != "" {
		for _, need := range slices.Concat(
			d.onKafka("KafkaClusterArn", "", "Connect DescribeClusterDynamicConfiguration"),
			d.onKafka("KafkaTopics", "/"+p.Topic, "DescribeTopic ReadData"),
			d.onKafka("KafkaGroups", "/"+p.Group, "DescribeGroup AlterGroup"),
		) {
			needs[need] = "its Kafka mapping"
		}
	}
	return needs
}

// sdkNeeds goes by a call's input, which it has to mention however it holds the client.
func sdkNeeds(object types.Object) (needs []grant) {
	if object.Pkg() == nil || !strings.HasPrefix(object.Pkg().Path(), sdk) {
		return nil
	}
	if Name(object) == "s3.VersionId" {
		return []grant{{action: "s3:GetObjectVersion"}}
	}
	operation, isInput := strings.CutSuffix(object.Name(), "Input")
	if _, isType := object.(*types.TypeName); !isType || !isInput {
		return nil
	}
	actions := []string{object.Pkg().Name() + ":" + operation}
	if renamed := otherwiseNamed[actions[0]]; renamed != nil {
		actions = renamed
	}
	for _, action := range actions {
		needs = append(needs, grant{action: action})
	}
	return needs
}

func (d *deployment) kafkaNeeds(t *testing.T, object types.Object) (needs []grant) {
	for writer, topic := range map[string]string{"raw": "RawPriceEvents", "changes": "PriceChanges", "failed": "DeadLetters"} {
		if object == find(t, "shared/kafka", "Cluster", writer) {
			return d.onKafka("KafkaTopics", "/"+stringConstant(t, "shared/kafka", topic), "DescribeTopic WriteData")
		}
	}
	name := Name(object)
	if !strings.HasPrefix(name, "kafka.Client.") && !strings.HasPrefix(name, "kadm.Client.") && kafkaCalls[name] == "" {
		return nil
	}
	require.Contains(t, kafkaCalls, name, "say what this call takes")
	for action := range strings.FieldsSeq(kafkaCalls[name]) {
		needs = append(needs, grant{action: "kafka-cluster:" + action})
	}
	return append(needs, d.onKafka("KafkaClusterArn", "", "Connect")...)
}

func (d *deployment) onKafka(parameter, suffix, actions string) (needs []grant) {
	for action := range strings.FieldsSeq(actions) {
		needs = append(needs, grant{"kafka-cluster:" + action, fmt.Sprint(d.stored[d.given[parameter]], suffix)})
	}
	return needs
}

// storeOf names the store whose client a method is of.
func storeOf(object types.Object) string {
	for _, client := range []string{"postgres.DB.", "redis.Cache.", "clickhouse.DB.", "kafka.Cluster.", "bucket.Bucket."} {
		if strings.HasPrefix(Name(object), client) && object.Name() != "Close" {
			return object.Pkg().Name()
		}
	}
	return ""
}

func (p program) loginNeeds(object types.Object) (needs []grant) {
	var secrets []string
	switch store := storeOf(object); {
	case store == "postgres" && p.setting("POSTGRES_LOGIN_ARN") == "":
		return []grant{{action: "rds-db:connect"}}
	case store == "redis":
		return []grant{{action: "elasticache:Connect"}}
	case store == "postgres":
		secrets = []string{"POSTGRES_LOGIN_ARN"}
	case store == "clickhouse":
		secrets = []string{"CLICKHOUSE_LOGIN_ARN", "CLICKHOUSE_CA_ARN"}
	}
	for _, setting := range secrets {
		if secret := p.setting(setting); secret != "" {
			needs = append(needs, grant{"secretsmanager:GetSecretValue", secret})
		}
	}
	return needs
}

func stringConstant(t *testing.T, pkg, name string) string {
	return constant.StringVal(find(t, pkg, name).(*types.Const).Val())
}

func TestEachCallIsAllowedByItsRole(t *testing.T) {
	eachSize(t, func(t *testing.T, d *deployment) {
		for _, p := range d.programs(t) {
			needs := d.needs(t, p)
			require.NotEmpty(t, needs, p.Folder)
			for _, need := range slices.SortedFunc(maps.Keys(needs), func(a, b grant) int { return cmp.Compare(a.action, b.action) }) {
				if !p.may(need) {
					t.Errorf("%s may not %s %s, which it needs for %s", p.Folder, need.action, need.resource, needs[need])
				}
			}
		}
	})
}

func TestNoRoleAllowsAnActionThatItsCodeNeverTakes(t *testing.T) {
	eachSize(t, func(t *testing.T, d *deployment) {
		for _, p := range d.programs(t) {
			needs := slices.Collect(maps.Keys(d.needs(t, p)))
			for _, g := range p.grants {
				used := slices.ContainsFunc(needs, func(need grant) bool {
					// Without ListBucket, S3 answers a read of a missing key with a refusal.
					return g.covers(need) && (need.resource != "" || g.action != "kafka-cluster:WriteData") ||
						g.action == "s3:ListBucket" && need.action == "s3:GetObject"
				})
				if !used {
					t.Errorf("%s may %s %s, and never does", p.Folder, g.action, g.resource)
				}
			}
		}
	})
}

func TestTheBrowserHasNoneOfTheFunctionsLogins(t *testing.T) {
	eachSize(t, func(t *testing.T, d *deployment) {
		task, grants := d.browser(t)
		browser := program{Function: task, grants: grants}
		for _, policy := range []string{"UsePostgres", "UseCache"} {
			needs := d.policyGrants(t, d.stored[d.given[policy]])
			assert.True(t, slices.ContainsFunc(needs, func(need grant) bool { return !browser.may(need) }), "the browser may %s", policy)
		}
		for _, setting := range []string{"POSTGRES_URL", "REDIS_URL"} {
			_, address, _ := strings.Cut(browser.setting(setting), "://")
			user, _, _ := strings.Cut(address, "@")
			assert.True(t, slices.ContainsFunc(grants, func(g grant) bool {
				return strings.HasSuffix(g.resource, "/"+user) || strings.HasSuffix(g.resource, ":user:"+user)
			}), "the browser may not log in as %s", user)
		}
	})
}

func TestTheRetailersRoleOnlyWritesFeedsAndReadsReports(t *testing.T) {
	eachSize(t, func(t *testing.T, d *deployment) {
		bucket := fmt.Sprint(d.stored[d.given["BucketArn"]])
		feeds, reports := bucket+"/"+stringConstant(t, "shared/upload", "Incoming")+"*", bucket+"/"+stringConstant(t, "shared/upload", "Reports")+"*"
		role := d.template.At("Resources", "UploadRole", "Properties")
		var grants []grant
		for _, policy := range cfn.List(cfn.Dig(role, "Policies")) {
			grants = append(grants, grantsIn(t, cfn.Dig(policy, "PolicyDocument"))...)
		}
		assert.ElementsMatch(t, []grant{{"s3:PutObject", feeds}, {"s3:AbortMultipartUpload", feeds}, {"s3:GetObject", reports}, {"s3:ListBucket", bucket}}, grants)
		trusted := cfn.List(cfn.Dig(role, "AssumeRolePolicyDocument", "Statement"))
		require.Len(t, trusted, 1)
		assert.Equal(t, map[string]any{"AWS": "<ApiRole.Arn>"}, cfn.Dig(trusted[0], "Principal"))
	})
}
