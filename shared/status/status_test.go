package status_test

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/metric"
	"lowtide/shared/status"
)

// store answers for Kafka or PostgreSQL, unless it hangs.
type store struct {
	hangs  bool
	unsent int64
}

func (s store) ping(ctx context.Context) error {
	if s.hangs {
		<-ctx.Done()
	}
	return ctx.Err()
}

func (s store) EventsSince(ctx context.Context, _ time.Time) (int64, error)  { return 600, s.ping(ctx) }
func (s store) ChangesSince(ctx context.Context, _ time.Time) (int64, error) { return 30, s.ping(ctx) }
func (s store) WaitingDeadLetters(ctx context.Context) (int64, error)        { return 2, s.ping(ctx) }
func (s store) FailingSources(ctx context.Context) ([]status.Trouble, error) { return nil, s.ping(ctx) }
func (s store) UnsentSeconds(ctx context.Context) (int64, error)             { return s.unsent, s.ping(ctx) }
func (s store) DriftingScrapers(ctx context.Context) ([]status.Trouble, error) {
	return []status.Trouble{{Retailer: "acme"}}, s.ping(ctx)
}

func (s store) WaitingReviews(ctx context.Context) (status.Reviews, error) {
	return status.Reviews{Prices: 1, Matches: 2}, s.ping(ctx)
}

func (s store) Lag(ctx context.Context, group string) (status.Consumer, error) {
	return status.Consumer{Group: group, Topic: "for " + group, LagSeconds: map[string]int64{"slow": 301, "quick": 300}[group]}, s.ping(ctx)
}

func gather(t *testing.T, kafka, database store) (report status.Report, metrics string) {
	synctest.Test(t, func(t *testing.T) {
		report = status.Probe{
			Topics: kafka, Database: database, ChangesTopic: "for quick", Groups: []string{"slow", "quick"},
			Pings: map[string]func(context.Context) error{status.Kafka: kafka.ping, status.PostgreSQL: database.ping},
		}.Gather(t.Context())
	})
	var lines strings.Builder
	require.NoError(t, metric.Write(&lines, report.Metrics("prod")))
	return report, lines.String()
}

func TestProblemsAreNamed(t *testing.T) {
	report, metrics := gather(t, store{}, store{})
	assert.Equal(t, []string{"slow is 5m1s behind", "2 dead letters are waiting", "1 scraper has drifted"}, report.Problems)
	assert.Equal(t, &status.Throughput{EventsPerSecond: 10, ChangesPerSecond: 0.5}, report.Throughput)
	for _, want := range []string{`"ConsumerLagSeconds":301`, `"FailingSources":0`, `"DriftingScrapers":1`, `"WaitingReviews":3`, `"UnreachableStores":0`} {
		assert.Contains(t, metrics, want)
	}
}

func TestChangesThatWereNeverSentCountAsLag(t *testing.T) {
	report, _ := gather(t, store{}, store{unsent: 600})
	assert.Equal(t, []string{"changes are not reaching Kafka; see the log of relay", "quick is 10m0s behind", "slow is 5m1s behind"}, report.Problems[:3])
}

func TestWhatAHangingStoreHidesIsUnknownNotZero(t *testing.T) {
	report, metrics := gather(t, store{hangs: true}, store{})
	assert.Equal(t, []status.Store{{Name: status.Kafka}, {Name: status.PostgreSQL, Reachable: true}}, report.Stores)
	assert.Contains(t, report.Problems[0], "Kafka is unreachable")
	assert.Nil(t, report.DeadLetters)
	assert.NotNil(t, report.Reviews)
	assert.Contains(t, metrics, `"UnreachableStores":1`)
	for _, hidden := range []string{"ConsumerLag", "DeadLetters", "PerSecond"} {
		assert.NotContains(t, metrics, hidden)
	}
}
