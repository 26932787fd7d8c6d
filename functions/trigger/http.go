package trigger

import (
	"context"
	"encoding/base64"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-lambda-go/lambda"
)

// HTTP serves API Gateway's proxy events with a plain handler.
func HTTP(routes http.Handler) lambda.Handler {
	return lambda.NewHandler(func(ctx context.Context, event events.APIGatewayProxyRequest) (events.APIGatewayProxyResponse, error) {
		recorded := httptest.NewRecorder()
		routes.ServeHTTP(recorded, request(ctx, &event))
		response := events.APIGatewayProxyResponse{StatusCode: recorded.Code, MultiValueHeaders: recorded.Header(), Body: recorded.Body.String()}
		if !utf8.ValidString(response.Body) {
			response.Body, response.IsBase64Encoded = base64.StdEncoding.EncodeToString(recorded.Body.Bytes()), true
		}
		return response, nil
	})
}

func request(ctx context.Context, event *events.APIGatewayProxyRequest) *http.Request {
	var body io.Reader = strings.NewReader(event.Body)
	if event.IsBase64Encoded {
		body = base64.NewDecoder(base64.StdEncoding, body)
	}
	address := &url.URL{Path: event.Path, RawQuery: url.Values(event.MultiValueQueryStringParameters).Encode()}
	if plain, err := url.PathUnescape(event.Path); err == nil {
		address.Path, address.RawPath = plain, event.Path
	}
	r := &http.Request{
		Method: event.HTTPMethod, URL: address, Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1, Header: http.Header{},
		Body: io.NopCloser(body), ContentLength: -1, Host: event.RequestContext.DomainName,
		RemoteAddr: net.JoinHostPort(event.RequestContext.Identity.SourceIP, "0"),
	}
	for name, values := range event.MultiValueHeaders {
		r.Header[http.CanonicalHeaderKey(name)] = values
	}
	r.Header.Set("X-Forwarded-Prefix", stagePrefix(event))
	return r.WithContext(ctx)
}

// stagePrefix is what the client's path has in front of the route's: the stage, or a domain's base path.
func stagePrefix(event *events.APIGatewayProxyRequest) string {
	// Counting segments holds whether or not the two paths are escaped alike.
	whole := strings.Split(strings.TrimRight(event.RequestContext.Path, "/"), "/")
	own := strings.Count(strings.TrimRight(event.Path, "/"), "/")
	return strings.Join(whole[:max(len(whole)-own, 0)], "/")
}
