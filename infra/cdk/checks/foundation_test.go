package checks

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"go/constant"
	"go/types"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/infra/cdk/cfn"
)

func TestEveryParameterIsGivenAndEveryStoredOneExists(t *testing.T) {
	eachSize(t, func(t *testing.T, d *deployment) {
		parameters := cfn.Map(d.template.At("Parameters"))
		assert.ElementsMatch(t, slices.Collect(maps.Keys(parameters)), slices.Collect(maps.Keys(d.given)))
		storedAs := map[any]any{}
		for _, stored := range d.foundation.Resources("AWS::SSM::Parameter") {
			storedAs[stored.Properties["Name"]] = stored.Properties["Type"]
		}
		readAs := map[any]string{nil: "String", "String": "AWS::SSM::Parameter::Value<String>", "StringList": "AWS::SSM::Parameter::Value<List<String>>"}
		for name, parameter := range parameters {
			assert.Equal(t, readAs[storedAs[d.given[name]]], cfn.Dig(parameter, "Type"), name)
		}
		for _, parameter := range cfn.Map(d.watch.At("Parameters")) {
			if path := fmt.Sprint(cfn.Dig(parameter, "Default")); !strings.HasPrefix(path, "/cdk-bootstrap/") {
				assert.NotNil(t, d.stored[path], path)
			}
		}
	})
}

func TestEveryBootstrapIsDeployedAfterTheMigrations(t *testing.T) {
	programs, err := filepath.Glob(filepath.Join(root, "functions", "*", "bootstrap"))
	require.NoError(t, err)
	eachSize(t, func(t *testing.T, d *deployment) {
		var deployed []string
		for _, function := range d.template.Functions() {
			deployed = append(deployed, filepath.Join(root, fmt.Sprint(function.Properties["CodeUri"])))
			assert.Equal(t, function.Folder != "migrate", slices.Contains(function.DependsOn, "Schema"), function.ID)
		}
		assert.ElementsMatch(t, programs, deployed)
	})
}

func TestAPauseStopsAllButTheMigrations(t *testing.T) {
	for _, function := range read(t, ".", "dev").template.With(map[string]any{"Caps": "paused"}).Functions() {
		assert.Equal(t, function.Folder == "migrate", function.Concurrency > 0, function.ID)
	}
}

func TestTheTopicsAreThoseThatTheCodeWrites(t *testing.T) {
	limit, _ := constant.Int64Val(find(t, "shared/kafka", "MaxRecordBytes").(*types.Const).Val())
	deadLetters := stringConstant(t, "shared/kafka", "DeadLetters")
	sizes := map[any]int64{stringConstant(t, "shared/kafka", "RawPriceEvents"): limit, stringConstant(t, "shared/kafka", "PriceChanges"): limit, deadLetters: 2 * limit}
	eachSize(t, func(t *testing.T, d *deployment) {
		topics := d.foundation.Resources("AWS::MSK::Topic")
		require.Len(t, topics, len(sizes))
		for _, topic := range topics {
			name := topic.Properties["TopicName"]
			require.Contains(t, sizes, name)
			assert.Equal(t, name == deadLetters, topic.Properties["PartitionCount"] == 1, name)
			decoded, err := base64.StdEncoding.DecodeString(fmt.Sprint(topic.Properties["Configs"]))
			require.NoError(t, err)
			var configs map[string]string
			require.NoError(t, json.Unmarshal(decoded, &configs))
			assert.Equal(t, "LogAppendTime", configs["message.timestamp.type"])
			assert.Greater(t, number(t, configs["max.message.bytes"]), int(sizes[name]))
		}
	})
}

func TestAtFullConcurrencyTheProxyHasAConnectionForEveryone(t *testing.T) {
	eachSize(t, func(t *testing.T, d *deployment) {
		wanted := 0
		for _, p := range d.programs(t) {
			require.Positive(t, p.Concurrency, p.Folder)
			if p.may(grant{action: "rds-db:connect"}) {
				_, options, _ := strings.Cut(p.setting("POSTGRES_URL"), "?")
				query, err := url.ParseQuery(options)
				require.NoError(t, err)
				wanted += p.Concurrency * number(t, query.Get("pool_max_conns"))
			}
		}
		most := number(t, cfn.Dig(d.only(t, "AWS::RDS::DBParameterGroup"), "Parameters", "max_connections"))
		share := number(t, cfn.Dig(d.only(t, "AWS::RDS::DBProxyTargetGroup"), "ConnectionPoolConfigurationInfo", "MaxConnectionsPercent"))
		t.Logf("%d connections of %d", wanted, most*share/100)
		assert.LessOrEqual(t, wanted, most*share/100)
	})
}

func TestNoMappingGivesUpOrOutrunsItsFunction(t *testing.T) {
	const callsPerPoller = 5
	eachSize(t, func(t *testing.T, d *deployment) {
		for _, function := range d.template.Functions() {
			if function.Group == "" {
				continue
			}
			mapping := cfn.Map(cfn.Dig(function.Properties, "Events", "Records", "Properties"))
			require.NotEmpty(t, mapping, function.ID)
			for _, limit := range []string{"DestinationConfig", "MaximumRetryAttempts", "MaximumRecordAgeInSeconds"} {
				assert.NotContains(t, mapping, limit, function.ID)
			}
			pollers, _ := cfn.Dig(mapping, "ProvisionedPollerConfig", "MaximumPollers").(int)
			assert.LessOrEqual(t, pollers*callsPerPoller, function.Concurrency, function.ID)
		}
	})
}

func TestEveryPrefixThatIsWrittenExpires(t *testing.T) {
	eachSize(t, func(t *testing.T, d *deployment) {
		var expiring []string
		for _, rule := range cfn.List(cfn.Dig(d.only(t, "AWS::S3::Bucket"), "LifecycleConfiguration", "Rules")) {
			if cfn.Dig(rule, "ExpirationInDays") != nil {
				expiring = append(expiring, fmt.Sprint(d.stored[d.given["BucketArn"]], "/", cfn.Dig(rule, "Prefix"), "*"))
			}
		}
		for _, p := range d.programs(t) {
			for _, g := range p.grants {
				if g.action == "s3:PutObject" {
					assert.True(t, slices.ContainsFunc(expiring, func(rule string) bool { return grant{g.action, rule}.covers(g) }), "%s keeps %s for ever", p.Folder, g.resource)
				}
			}
		}
	})
}

func TestDataIsEncryptedAndOutlivesItsStack(t *testing.T) {
	eachSize(t, func(t *testing.T, d *deployment) {
		for kind, encryption := range map[string]string{"AWS::RDS::DBInstance": "StorageEncrypted", "AWS::EC2::Volume": "Encrypted", "AWS::S3::Bucket": "BucketEncryption"} {
			for _, resource := range d.foundation.Resources(kind) {
				// A restored database is encrypted as its snapshot is.
				if resource.Properties["DBSnapshotIdentifier"] == nil {
					assert.NotEmpty(t, resource.Properties[encryption], resource.ID)
				}
				assert.Contains(t, []any{"Snapshot", "RetainExceptOnCreate"}, d.foundation.At("Resources", resource.ID, "DeletionPolicy"), resource.ID)
			}
		}
	})
}

// only returns the properties of the foundation's one resource of a type.
func (d *deployment) only(t *testing.T, kind string) map[string]any {
	found := d.foundation.Resources(kind)
	require.Len(t, found, 1, kind)
	return found[0].Properties
}

func number(t *testing.T, value any) int {
	parsed, err := strconv.Atoi(fmt.Sprint(value))
	require.NoError(t, err)
	return parsed
}
