package checks

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/infra/cdk/cfn"
)

func TestEveryAlarmNotifiesAndHasItsSectionInTheManual(t *testing.T) {
	manual := text(t, root, "docs", "operations.md")
	eachSize(t, func(t *testing.T, d *deployment) {
		for _, alarm := range d.watch.Resources("AWS::CloudWatch::Alarm") {
			kind, _, _ := strings.Cut(fmt.Sprint(alarm.Properties["AlarmDescription"]), ".")
			assert.True(t, strings.Contains(manual, "# "+kind+"\n"), "docs/operations.md has no heading %q", kind)
			assert.NotEmpty(t, alarm.Properties["AlarmActions"], alarm.ID)
		}
	})
}

func TestAConsumerThatIsBehindOrSilentRaisesAnAlarm(t *testing.T) {
	eachSize(t, func(t *testing.T, d *deployment) {
		var groups, watched []any
		for _, function := range d.template.Functions() {
			if function.Group != "" {
				groups = append(groups, function.Group)
			}
		}
		for _, alarm := range d.watch.Resources("AWS::CloudWatch::Alarm") {
			if alarm.Properties["MetricName"] == "ConsumerLagSeconds" {
				assert.Equal(t, 300, alarm.Properties["Threshold"])
				assert.Equal(t, "breaching", alarm.Properties["TreatMissingData"])
				watched = append(watched, cfn.Dig(cfn.List(alarm.Properties["Dimensions"])[1], "Value"))
			}
		}
		require.NotEmpty(t, groups)
		assert.ElementsMatch(t, groups, watched)
	})
}

func TestEveryMetricThatIsShownOrWatchedIsWritten(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(root, "shared", "status", "*.go"))
	require.NoError(t, err)
	writers := text(t, "..", "clickhouse.sh")
	for _, file := range files {
		if !strings.HasSuffix(file, "_test.go") {
			writers += text(t, file)
		}
	}
	eachSize(t, func(t *testing.T, d *deployment) {
		var names []string
		body := fmt.Sprint(d.watch.Resources("AWS::CloudWatch::Dashboard")[0].Properties["DashboardBody"])
		for _, shown := range regexp.MustCompile(`\["Lowtide","(\w+)"`).FindAllStringSubmatch(body, -1) {
			names = append(names, shown[1])
		}
		require.NotEmpty(t, names)
		for _, alarm := range d.watch.Resources("AWS::CloudWatch::Alarm") {
			if alarm.Properties["Namespace"] == "Lowtide" {
				names = append(names, fmt.Sprint(alarm.Properties["MetricName"]))
			}
		}
		for _, name := range names {
			assert.True(t, strings.Contains(writers, `"`+name+`"`) || strings.Contains(writers, "--metric-name "+name+" "), "nothing writes %s", name)
		}
	})
}
