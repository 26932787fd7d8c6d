// Package client calls a running Lowtide.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

// Client has a server's address and, for the routes that need one, a key.
type Client struct {
	URL, Token string
}

// Error is the server's answer to a request that failed.
type Error struct {
	Status int    `json:"status"`
	Detail string `json:"detail"`
}

func (e *Error) Error() string { return e.Detail }

// HasStatus reports whether err is the server's answer with that status.
func HasStatus(err error, status int) bool {
	answer, answered := errors.AsType[*Error](err)
	return answered && answer.Status == status
}

// Call makes a request such as "GET /compare?gtin=…", with a JSON body unless that is nil.
func Call[Answer any](ctx context.Context, c Client, request string, body any) (answer Answer, err error) {
	content, err := c.Open(ctx, request, body)
	if err != nil {
		return answer, err
	}
	defer content.Close()
	if err := json.NewDecoder(content).Decode(&answer); err != nil && !errors.Is(err, io.EOF) {
		return answer, fmt.Errorf("%s did not answer as Lowtide does: %w", c.URL, err)
	}
	return answer, nil
}

// Open is Call for an answer that is not to be decoded.
func (c Client) Open(ctx context.Context, request string, body any) (io.ReadCloser, error) {
	var encoded []byte
	var err error
	if body != nil {
		if encoded, err = json.Marshal(body); err != nil {
			return nil, err
		}
	}
	method, path, _ := strings.Cut(request, " ")
	r, err := http.NewRequestWithContext(ctx, method, strings.TrimRight(c.URL, "/")+path, bytes.NewReader(encoded))
	if err != nil {
		return nil, err
	}
	r.Header.Set("Content-Type", "application/json")
	if c.Token != "" {
		r.Header.Set("Authorization", "Bearer "+c.Token)
	}
	response, err := http.DefaultClient.Do(r)
	if failure, unsent := errors.AsType[*url.Error](err); unsent {
		return nil, fmt.Errorf("cannot reach Lowtide at %s (%w); start it with `lowtide up`, or set LOWTIDE_URL", c.URL, failure.Err)
	}
	if response.StatusCode < http.StatusBadRequest {
		return response.Body, nil
	}
	defer response.Body.Close()
	refusal := &Error{Status: response.StatusCode, Detail: c.URL + " answered " + response.Status}
	_ = json.NewDecoder(response.Body).Decode(refusal)
	return nil, refusal
}
