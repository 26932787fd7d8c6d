// Package triggers calls the functions as AWS does, with the JSON that AWS sends.
package triggers

import (
	"context"
	"log/slog"
	"time"

	"github.com/aws/aws-lambda-go/lambda"

	"lowtide/shared/pace"
	"lowtide/shared/problem"
)

// Function is a handler with the limit that Lambda would put on it.
type Function struct {
	Name    string
	Timeout time.Duration
	Handler lambda.Handler
}

// invoke makes one call. A panic fails the call and nothing else, as it does in Lambda.
func (f Function) invoke(ctx context.Context, payload []byte) error {
	ctx, cancel := context.WithTimeout(ctx, f.Timeout)
	defer cancel()
	return problem.Contain(func() error {
		_, err := f.Handler.Invoke(ctx, payload)
		return err
	})
}

// persist repeats work until it succeeds, and reports false if the context ends first.
func (f Function) persist(ctx context.Context, work func() error) bool {
	for delay := 100 * time.Millisecond; ; delay = min(2*delay, 3*time.Second) {
		err := work()
		if err == nil {
			return true
		}
		if ctx.Err() == nil {
			slog.Warn("a call failed, and will be repeated", "function", f.Name, "error", err)
		}
		if pace.Sleep(ctx, delay) != nil {
			return false
		}
	}
}
