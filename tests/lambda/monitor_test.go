//go:build real

package lambda_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"lowtide/shared/kafka"
	"lowtide/tests/rig"
)

const cluster = "arn:aws:kafka:us-east-1:123456789012:cluster/lowtide/1"

// mapping plays Lambda's side of one event-source mapping, which moto lacks for Kafka. While it is
// enabled it is a member of its group, and it leaves only some time after it says Disabled.
type mapping struct {
	t       *testing.T
	brokers []string
	mutex   sync.Mutex
	state   string
	member  *kgo.Client
	read    int
}

const mappedGroup = "history-writer"

func (m *mapping) enable() {
	member, err := kgo.NewClient(kgo.SeedBrokers(m.brokers...), kgo.ConsumerGroup(mappedGroup), kgo.ConsumeTopics(kafka.PriceChanges), kgo.DisableAutoCommit())
	assert.NoError(m.t, err)
	m.t.Cleanup(member.Close)
	m.state, m.member = "Enabled", member
	go func() {
		for fetches := member.PollFetches(m.t.Context()); fetches.Err() == nil; fetches = member.PollFetches(m.t.Context()) {
			_ = member.CommitUncommittedOffsets(m.t.Context())
			m.mutex.Lock()
			m.read += fetches.NumRecords()
			m.mutex.Unlock()
		}
	}()
}

func (m *mapping) hasRead(records int) {
	rig.Eventually(m.t, func(t *assert.CollectT) {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		assert.Equal(t, records, m.read)
	})
}

func (m *mapping) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if r.Method == http.MethodGet {
		assert.Equal(m.t, cluster, r.URL.Query().Get("EventSourceArn"))
		_ = json.NewEncoder(w).Encode(object{"EventSourceMappings": []object{
			{"UUID": "another", "State": "Enabled", "AmazonManagedKafkaEventSourceConfig": object{"ConsumerGroupId": "price-pipeline"}},
			{"UUID": "this", "State": m.state, "AmazonManagedKafkaEventSourceConfig": object{"ConsumerGroupId": mappedGroup}},
		}})
		return
	}
	var update struct{ Enabled bool }
	assert.NoError(m.t, json.NewDecoder(r.Body).Decode(&update))
	assert.True(m.t, strings.HasSuffix(r.URL.Path, "/this"), r.URL.Path)
	if update.Enabled {
		m.enable()
	} else {
		m.state = "Disabled"
		time.AfterFunc(3*time.Second, m.member.Close)
	}
	_, _ = w.Write([]byte("{}"))
}

// metrics reads the embedded metrics in a log as CloudWatch does, by "name dimension…".
func metrics(t *testing.T, log string) map[string]float64 {
	found := map[string]float64{}
	for line := range strings.Lines(log) {
		var values object
		var declared struct {
			AWS struct {
				Timestamp         int64
				CloudWatchMetrics []struct {
					Namespace  string
					Dimensions [][]string
					Metrics    []struct{ Name string }
				}
			} `json:"_aws"`
		}
		if json.Unmarshal([]byte(line), &values) != nil || json.Unmarshal([]byte(line), &declared) != nil {
			continue
		}
		for _, directive := range declared.AWS.CloudWatchMetrics {
			assert.Equal(t, "Lowtide", directive.Namespace)
			assert.WithinDuration(t, time.Now(), time.UnixMilli(declared.AWS.Timestamp), 10*time.Minute)
			for _, metric := range directive.Metrics {
				name := metric.Name
				for _, dimension := range directive.Dimensions[0] {
					name += " " + values[dimension].(string)
				}
				found[name] = values[metric.Name].(float64)
			}
		}
	}
	return found
}

func (a *account) reportsAndReplays(t *testing.T) {
	changes := len(a.records(t, kafka.PriceChanges))
	live := &mapping{t: t, brokers: a.Settings.KafkaBrokers}
	live.enable()
	live.hasRead(changes)
	monitor := a.function(t, "monitor", "AWS_ENDPOINT_URL_LAMBDA="+serve(t, live.ServeHTTP))

	monitor.causes(t, func() bool { return len(metrics(t, monitor.log())) > 0 })
	reported := metrics(t, monitor.log())
	for name, value := range map[string]float64{
		"UnreachableStores lowtide-test": 0, "DeadLetters lowtide-test": 0, "FailingSources lowtide-test": 0, "DriftingScrapers lowtide-test": 0,
		"WaitingReviews lowtide-test": 1, "ConsumerLagSeconds lowtide-test history-writer": 0, "ConsumerLagRecords lowtide-test alert-checker": float64(changes),
	} {
		require.Contains(t, reported, name, monitor.log())
		assert.Equal(t, value, reported[name], name)
	}
	var oldest float64
	require.NoError(t, a.sql.QueryRow(t.Context(), `SELECT extract(epoch FROM now() - min(logged_at)) FROM change_log`).Scan(&oldest))
	assert.InEpsilon(t, oldest, reported["ConsumerLagSeconds lowtide-test alert-checker"], 0.5, "a group that has never run is as far behind as its oldest record")

	a.call(t, "POST /admin/replays", object{"group": mappedGroup, "since": time.Now().Add(-time.Hour)})
	monitor.causes(t, a.finds(t, `SELECT FROM replays WHERE state = 'rewound'`))
	live.hasRead(2 * changes)
}
