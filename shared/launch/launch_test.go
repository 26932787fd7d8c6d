package launch_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"lowtide/shared/config"
	"lowtide/shared/launch"
)

func TestFargate(t *testing.T) {
	answers, requests := make(chan string, 1), make(chan gjson.Result, 10)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- gjson.ParseBytes(body)
		fmt.Fprint(w, <-answers)
	}))
	defer server.Close()
	fargate := launch.Fargate{
		Client:   ecs.New(ecs.Options{Region: "us-east-1", BaseEndpoint: &server.URL, Credentials: credentials.NewStaticCredentialsProvider("test", "test", "")}),
		Settings: config.Crawl{BrowserCluster: "crawl", BrowserTask: "browser:3", BrowserSubnets: []string{"subnet-1"}},
	}

	answers <- `{"tasks": [{"taskArn": "task/1"}]}`
	task, err := fargate.Launch(t.Context(), "acme", 7)
	require.NoError(t, err)
	assert.Equal(t, "task/1", task)
	first := <-requests
	assert.JSONEq(t, `["crawl", "browser:3", "FARGATE", ["subnet-1"], [{"name": "browser", "command": ["acme", "7"]}]]`,
		first.Get(`[cluster,taskDefinition,launchType,networkConfiguration.awsvpcConfiguration.subnets,overrides.containerOverrides]`).Raw)

	answers <- `{"tasks": [], "failures": [{"reason": "Capacity is unavailable at this time"}]}`
	_, err = fargate.Launch(t.Context(), "acme", 9)
	require.ErrorContains(t, err, "Capacity is unavailable")
	assert.NotEqual(t, first.Get("clientToken").Str, (<-requests).Get("clientToken").Str)

	for answer, reason := range map[string]string{
		`{"failures": [{"reason": "MISSING"}]}`:  "",
		`{"tasks": [{"lastStatus": "PENDING"}]}`: "",
		`{"tasks": [{"lastStatus": "STOPPED", "stoppedReason": "Essential container exited", "containers": [{"reason": "OutOfMemoryError"}]}]}`: "Essential container exited; OutOfMemoryError",
	} {
		answers <- answer
		stopped, why := fargate.Fate(t.Context(), task)
		assert.Equal(t, []any{reason != "", reason}, []any{stopped, why})
	}
}

func TestAChildThatFailsSaysWhy(t *testing.T) {
	program := filepath.Join(t.TempDir(), "lowtide")
	child := &launch.Child{Settings: config.Settings{Crawl: config.Crawl{BrowserProgram: program}}}
	_, err := child.Launch(t.Context(), "acme", 7)
	require.ErrorIs(t, err, os.ErrNotExist)

	require.NoError(t, os.WriteFile(program, []byte("#!/bin/sh\necho noise >&2; echo \"cannot $*\" >&2; exit 3"), 0o700))
	task, err := child.Launch(t.Context(), "acme", 7)
	require.NoError(t, err)
	assert.EventuallyWithT(t, func(c *assert.CollectT) {
		_, reason := child.Fate(t.Context(), task)
		assert.Equal(c, "it ended with exit status 3. cannot render --child acme 7", reason)
	}, time.Minute, 10*time.Millisecond)
}

func TestAChildHasItsParentsSettingsAndEndsWithIt(t *testing.T) {
	t.Setenv("LOWTIDE_PROXIES", "http://a:p%40ss@one.example:3128, socks5://two.example")
	t.Setenv("LOWTIDE_ALLOW_NETWORKS", "127.0.0.1/32")
	settings, err := config.Load()
	require.NoError(t, err)
	encoded, err := json.Marshal(settings)
	require.NoError(t, err)
	ctx, inherited, err := launch.Inherit(t.Context(), bytes.NewReader(encoded))
	require.NoError(t, err)
	assert.Equal(t, settings, inherited)
	<-ctx.Done()
}
