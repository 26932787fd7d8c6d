// Package trigger turns what AWS sends, for each of the four kinds of trigger, into plain calls.
package trigger

import (
	"context"
	"log/slog"
	"os"

	"github.com/aws/aws-lambda-go/lambda"

	"lowtide/shared/config"
	"lowtide/shared/stores"
)

// Function makes a function's handler, once for each execution environment.
type Function func(*stores.Stores) lambda.Handler

// Start runs a function in Lambda.
func Start(function Function) {
	slog.SetDefault(slog.New(withRequestID{slog.NewJSONHandler(os.Stdout, nil)}))
	settings, err := config.Load()
	var clients *stores.Stores
	if err == nil {
		clients, err = stores.Open(context.Background(), settings)
	}
	if err != nil {
		slog.Error("cannot start", "error", err)
		os.Exit(1)
	}
	lambda.Start(function(clients))
}

// handler is a function whose only answer is whether it succeeded.
type handler func(ctx context.Context, payload []byte) error

func (h handler) Invoke(ctx context.Context, payload []byte) ([]byte, error) {
	return []byte("null"), h(ctx, payload)
}
