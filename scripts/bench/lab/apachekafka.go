package lab

import (
	"context"
	"os"

	"lowtide/infra/local/apachekafka"
)

// StartApacheKafka runs an empty broker, for Start to use.
func StartApacheKafka(ctx context.Context) (brokers []string, stop func(), err error) {
	folder, err := os.MkdirTemp("", "lowtide-kafka-")
	if err != nil {
		return nil, nil, err
	}
	broker, err := apachekafka.New(ctx, folder)
	if err == nil {
		err = broker.Start(ctx)
	}
	if err != nil {
		_ = os.RemoveAll(folder)
		return nil, nil, err
	}
	return []string{broker.Address}, func() { broker.Stop(os.Kill); _ = os.RemoveAll(folder) }, nil
}
