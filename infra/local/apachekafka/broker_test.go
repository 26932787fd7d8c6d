//go:build real

package apachekafka_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"lowtide/infra/local/apachekafka"
)

func TestAKilledBrokerStartsAgainWithItsRecords(t *testing.T) {
	broker, err := apachekafka.New(t.Context(), t.TempDir())
	require.NoError(t, err)
	require.NoError(t, broker.Start(t.Context()))
	defer func() { broker.Stop(os.Kill) }()
	client, err := kgo.NewClient(kgo.SeedBrokers(broker.Address), kgo.DefaultProduceTopic("prices"))
	require.NoError(t, err)
	defer client.Close()
	_, err = kadm.NewClient(client).CreateTopic(t.Context(), 1, 1, nil, "prices")
	require.NoError(t, err)
	require.NoError(t, client.ProduceSync(t.Context(), kgo.StringRecord("9.99")).FirstErr())

	broker.Stop(os.Kill)
	require.NoError(t, broker.Start(t.Context()))

	client.AddConsumeTopics("prices")
	require.Equal(t, "9.99", string(client.PollRecords(t.Context(), 1).Records()[0].Value))
}
