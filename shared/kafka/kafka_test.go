package kafka_test

import (
	"fmt"
	"net"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"lowtide/shared/kafka"
	"lowtide/shared/observation"
)

func start(t *testing.T, partitions int32, options ...kfake.Opt) (*kafka.Cluster, *kgo.Client) {
	broker, err := kfake.NewCluster(append(options, kfake.NumBrokers(1), kfake.SeedTopics(partitions, kafka.RawPriceEvents))...)
	require.NoError(t, err)
	t.Cleanup(broker.Close)
	client, err := kgo.NewClient(kgo.SeedBrokers(broker.ListenAddrs()...), kgo.RecordPartitioner(kgo.ManualPartitioner()))
	require.NoError(t, err)
	t.Cleanup(client.Close)
	cluster := kafka.Open(broker.ListenAddrs())
	t.Cleanup(cluster.Close)
	return cluster, client
}

func TestLagIsTheAgeOfTheOldestUnreadRecord(t *testing.T) {
	const group = "price-pipeline"
	cluster, client := start(t, 2)
	now := time.Now()
	for partition, ages := range [][]time.Duration{{72 * time.Hour, 10 * time.Minute}, {5 * time.Hour, 2 * time.Hour, time.Hour}} {
		for _, age := range ages {
			record := &kgo.Record{Topic: kafka.RawPriceEvents, Partition: int32(partition), Timestamp: now.Add(-age)}
			require.NoError(t, client.ProduceSync(t.Context(), record).FirstErr())
		}
	}
	commit := func(next ...int64) {
		var offsets kadm.Offsets
		for partition, offset := range next {
			offsets.AddOffset(kafka.RawPriceEvents, int32(partition), offset, -1)
		}
		require.NoError(t, kadm.NewClient(client).CommitAllOffsets(t.Context(), group, offsets))
	}
	lags := func(records int64, age time.Duration) {
		t.Helper()
		lag, err := cluster.Lag(t.Context(), group)
		require.NoError(t, err)
		assert.Equal(t, records, lag.LagRecords)
		assert.InDelta(t, age.Seconds(), lag.LagSeconds, age.Seconds()/50+time.Since(now).Seconds())
	}
	rewinds := func(age time.Duration, records int64) {
		t.Helper()
		moved, err := cluster.Rewind(t.Context(), group, now.Add(-age))
		require.NoError(t, err)
		assert.Equal(t, records, moved)
	}

	lags(5, 72*time.Hour)
	commit(1, 1)
	lags(3, 2*time.Hour)
	rewinds(time.Minute, 0)
	lags(3, 2*time.Hour)
	commit(1, 3)
	lags(1, 10*time.Minute)
	commit(2, 3)
	lags(0, 0)
	rewinds(90*time.Minute, 2)
	lags(2, time.Hour)
	rewinds(100*365*24*time.Hour, 3)
	lags(5, 72*time.Hour)
}

type counting struct {
	net.Listener
	accepted *atomic.Int32
}

func (c counting) Accept() (net.Conn, error) {
	defer c.accepted.Add(1)
	return c.Listener.Accept()
}

func TestWritingToManyPartitionsTakesFewConnections(t *testing.T) {
	var accepted atomic.Int32
	cluster, _ := start(t, 256, kfake.ListenFn(func(network, address string) (net.Listener, error) {
		listener, err := net.Listen(network, address)
		return counting{listener, &accepted}, err
	}))
	observations := make([]observation.Observation, 2000)
	for i := range observations {
		observations[i].Retailer = fmt.Sprint("shop-", i)
	}
	require.NoError(t, cluster.PublishObservations(t.Context(), observations))
	assert.Less(t, accepted.Load(), int32(20))
}
