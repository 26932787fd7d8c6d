// Package readapi_test uses the routes that shoppers and partners read, against the built program.
package readapi_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-lambda-go/lambda"
	"github.com/stretchr/testify/require"

	"lowtide/tests/rig"
)

var shared = &rig.Lowtide{}

func TestMain(m *testing.M) { rig.Main(m, shared) }

type response struct {
	status int
	header http.Header
	body   string
}

// door makes a request such as "GET /compare?gtin=…", with headers as names and values in turn.
type door func(t *testing.T, request, body string, headers ...string) response

func asAdmin(headers ...string) []string {
	return append(headers, "Authorization", "Bearer "+shared.Env["LOWTIDE_ADMIN_TOKEN"])
}

func headerOf(pairs []string) http.Header {
	header := http.Header{"Content-Type": {"application/json"}}
	for i := 0; i < len(pairs); i += 2 {
		header.Add(pairs[i], pairs[i+1])
	}
	return header
}

func send(ctx context.Context, l *rig.Lowtide, request, body string, headers ...string) (*http.Response, error) {
	method, path, _ := strings.Cut(request, " ")
	r, err := http.NewRequestWithContext(ctx, method, l.Env["LOWTIDE_URL"]+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	r.Header = headerOf(headers)
	return http.DefaultClient.Do(r)
}

// local reads a stream only as far as its first event.
func local(l *rig.Lowtide) door {
	return func(t *testing.T, request, body string, headers ...string) response {
		answer, err := send(t.Context(), l, request, body, headers...)
		require.NoError(t, err)
		defer answer.Body.Close()
		var text []byte
		if answer.Header.Get("Content-Type") == "text/event-stream" {
			for lines := bufio.NewScanner(answer.Body); !bytes.Contains(text, []byte("data: ")) && lines.Scan(); {
				text = append(append(text, lines.Bytes()...), '\n')
			}
		} else {
			text, err = io.ReadAll(answer.Body)
			require.NoError(t, err)
		}
		return response{answer.StatusCode, answer.Header, string(text)}
	}
}

// gateway calls a function as API Gateway does, for a client at an address.
func gateway(function lambda.Handler, client string, timeout time.Duration) door {
	return func(t *testing.T, request, body string, headers ...string) response {
		method, target, _ := strings.Cut(request, " ")
		address, err := url.Parse(target)
		require.NoError(t, err)
		event := events.APIGatewayProxyRequest{
			HTTPMethod: method, Path: address.EscapedPath(), MultiValueQueryStringParameters: address.Query(), MultiValueHeaders: headerOf(headers), Body: body,
		}
		event.RequestContext.Identity.SourceIP = client
		payload, err := json.Marshal(event)
		require.NoError(t, err)
		ctx, cancel := context.WithTimeout(t.Context(), timeout)
		defer cancel()
		wire, err := function.Invoke(ctx, payload)
		require.NoError(t, err)
		head, streamed, _ := bytes.Cut(wire, make([]byte, 8))
		var answer events.APIGatewayProxyResponse
		require.NoError(t, json.Unmarshal(head, &answer))
		require.False(t, answer.IsBase64Encoded, "the gateway would not decode it")
		return response{answer.StatusCode, answer.MultiValueHeaders, answer.Body + string(streamed)}
	}
}
