package triggers

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"
)

func TestAFewLargeRecordsFillAnEvent(t *testing.T) {
	p := &poller{Mapping: Mapping{Topic: "prices", BatchSize: 10_000}}
	for offset := int64(0); !p.isFull(); offset++ {
		p.keep(&kgo.Record{Topic: "prices", Offset: offset, Value: make([]byte, 1<<20)})
	}
	assert.Len(t, p.waiting, 5)
	payload, offsets, err := p.cut()
	require.NoError(t, err)
	assert.Less(t, len(payload), 6<<20)
	assert.Equal(t, int64(4), offsets["prices"][0].At)
	assert.False(t, p.isFull())
}
