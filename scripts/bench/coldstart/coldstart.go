// Package coldstart times the api function's binary, from its start to its first request for an event.
package coldstart

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"lowtide/scripts/bench/figure"
)

const starts = 21

// deployed are settings of the kinds that the template gives. No store is reached before the first event.
var deployed = []string{
	"AWS_REGION=us-east-1", "AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test", "AWS_EC2_METADATA_DISABLED=true",
	"LOWTIDE_POSTGRES_URL=postgres://lowtide@127.0.0.1:9/lowtide?sslmode=verify-full", "LOWTIDE_POSTGRES_IAM=true",
	"LOWTIDE_REDIS_URL=rediss://lowtide@127.0.0.1:9", "LOWTIDE_REDIS_CLUSTER=true", "LOWTIDE_REDIS_IAM_CACHE=lowtide",
	"LOWTIDE_KAFKA_BROKERS=127.0.0.1:9", "LOWTIDE_KAFKA_IAM=true", "LOWTIDE_CLICKHOUSE_URL=https://127.0.0.1:9/default",
	"LOWTIDE_CLICKHOUSE_LOGIN_ARN=login", "LOWTIDE_ADMIN_TOKEN_ARN=admin", "LOWTIDE_SIGNING_SECRET_ARN=signing",
}

// Run must be called in the checkout, since it builds the binaries. Secrets Manager is a server on loopback.
func Run(ctx context.Context, _ float64) ([]figure.Figure, error) {
	folder, err := os.MkdirTemp("", "lowtide-cold-start-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	api, err := median(ctx, "lowtide/functions/api/bootstrap", filepath.Join(folder, "api"))
	if err != nil {
		return nil, err
	}
	empty, err := median(ctx, "lowtide/scripts/bench/coldstart/empty", filepath.Join(folder, "empty"))
	return []figure.Figure{{
		Name: "cold start of api, median", Value: api, Unit: "ms", Baseline: "for an empty function", BaselineValue: empty, Target: "under 100 ms", Met: api < 100,
	}}, err
}

func median(ctx context.Context, main, binary string) (milliseconds float64, err error) {
	if output, err := exec.CommandContext(ctx, "go", "build", "-ldflags=-s", "-o", binary, main).CombinedOutput(); err != nil {
		return 0, fmt.Errorf("build %s: %w\n%s", main, err, output)
	}
	times := make([]time.Duration, starts)
	for i := range times {
		if times[i], err = startOnce(ctx, binary); err != nil {
			return 0, err
		}
	}
	slices.Sort(times)
	return times[starts/2].Seconds() * 1000, nil
}

func startOnce(ctx context.Context, binary string) (time.Duration, error) {
	ctx, stop := context.WithTimeout(ctx, time.Minute)
	defer stop()
	asked := make(chan time.Time, 1)
	aws := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, "/invocation/next") {
			fmt.Fprint(w, `{"SecretString": "a secret of some thirty-two letters"}`)
			return
		}
		asked <- time.Now()
		stop()
		<-r.Context().Done()
	}))
	defer aws.Close()
	command := exec.CommandContext(ctx, binary)
	command.Env = append([]string{"AWS_LAMBDA_RUNTIME_API=" + aws.Listener.Addr().String(), "AWS_ENDPOINT_URL=" + aws.URL}, deployed...)
	started := time.Now()
	output, err := command.CombinedOutput()
	if len(asked) == 0 {
		return 0, errors.Join(err, fmt.Errorf("%s never asked for an event: %s", binary, output))
	}
	return (<-asked).Sub(started), nil
}
