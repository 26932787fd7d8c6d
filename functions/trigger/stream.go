package trigger

import (
	"context"
	"io"
	"net/http"
	"sync"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-lambda-go/lambda"
)

// HTTPStream is HTTP for a route that API Gateway streams. The response ends cleanly before the
// function's time does.
func HTTPStream(routes http.Handler) lambda.Handler {
	return lambda.NewHandler(func(ctx context.Context, event events.APIGatewayProxyRequest) (*events.APIGatewayProxyStreamingResponse, error) {
		deadline, _ := ctx.Deadline()
		ctx, cancel := context.WithDeadline(ctx, deadline.Add(-lastCall))
		body, pipe := io.Pipe()
		w := &streamWriter{PipeWriter: pipe, header: http.Header{}, head: make(chan *events.APIGatewayProxyStreamingResponse, 1)}
		go func() {
			defer cancel()
			defer pipe.Close()
			r := request(ctx, &event)
			// A compressor would hold events back.
			r.Header.Del("Accept-Encoding")
			routes.ServeHTTP(w, r)
			w.WriteHeader(http.StatusOK)
		}()
		response := <-w.head
		response.Body = body
		return response, nil
	})
}

// streamWriter hands over the status and headers as soon as they are known, and pipes the rest.
type streamWriter struct {
	*io.PipeWriter
	header http.Header
	head   chan *events.APIGatewayProxyStreamingResponse
	begun  sync.Once
}

func (w *streamWriter) Header() http.Header { return w.header }

func (w *streamWriter) WriteHeader(status int) {
	w.begun.Do(func() {
		w.head <- &events.APIGatewayProxyStreamingResponse{StatusCode: status, MultiValueHeaders: w.header.Clone()}
	})
}

func (w *streamWriter) Write(text []byte) (int, error) {
	w.WriteHeader(http.StatusOK)
	return w.PipeWriter.Write(text)
}

// Flush has nothing to do, since a pipe holds nothing back.
func (w *streamWriter) Flush() {}
