package kafka

import (
	"context"
	"net"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
)

// maxInFlight bounds a process's connections to each broker. The library opens one for each request
// in flight and sends a request for each partition, while MSK admits 100 new ones a second, or 4.
const maxInFlight = 8

type bounded struct {
	kafkago.RoundTripper
	slots chan struct{}
}

func (b bounded) RoundTrip(ctx context.Context, address net.Addr, request kafkago.Request) (kafkago.Response, error) {
	if request.ApiKey() == protocol.Produce {
		select {
		case b.slots <- struct{}{}:
			defer func() { <-b.slots }()
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return b.RoundTripper.RoundTrip(ctx, address, request)
}
