package connector

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"lowtide/shared/egress"
	"lowtide/shared/pace"
	"lowtide/shared/plaintext"
	"lowtide/shared/source"
)

const (
	attempts      = 3
	maxAnswerSize = 32 << 20
	// A longer wait for a turn ends the run, and the source is claimed again when it is over.
	patience = 20 * time.Second
)

// caller makes one source's requests: in turn, with credentials, and again if that may help.
type caller struct {
	*Connectors
	client      *http.Client
	definition  *source.Definition
	credentials source.Credentials
	// grant, if set, is how to get a token; sign puts that or the credentials on a request.
	grant *grant
	sign  func(r *http.Request, token string)
	token string
}

type request struct {
	method, url string
	header      map[string]string
	body        []byte
}

type answer struct {
	askedAt time.Time
	status  int
	header  http.Header
	body    []byte
}

func (a *answer) json(path string) gjson.Result { return gjson.GetBytes(a.body, path) }

// call returns the last answer with an error unless that is a 200 in JSON. No error holds a secret.
func (c *caller) call(ctx context.Context, r request) (*answer, error) {
	address, err := url.Parse(r.url)
	if err != nil {
		return &answer{}, errors.New("the address is not valid")
	}
	key := c.credentials.Key(address.Host, c.definition.ID)
	for attempt := 1; ; attempt++ {
		a, err := c.try(ctx, key, r)
		if err == nil {
			return a, nil
		}
		if pause := pace.RetryAfter(a.header); pause > 0 {
			err = errors.Join(err, c.Turns.DeferTurns(ctx, key, pause))
			if pause > patience {
				return a, fmt.Errorf("%w; %w", err, &pace.Later{Wait: pause})
			}
		}
		expired := a.status == http.StatusUnauthorized && c.grant != nil && attempt == 1
		if expired {
			c.tokens.Delete(c.tokenKey())
		}
		if attempt == attempts || !expired && !mayPass(a.status, err) {
			return a, err
		}
		if err := pace.Sleep(ctx, pace.Backoff(500*time.Millisecond, patience, attempt)); err != nil {
			return a, err
		}
	}
}

func mayPass(status int, err error) bool {
	_, limited := errors.AsType[*pace.Later](err)
	unanswered := status == 0 && !limited && !errors.Is(err, egress.ErrPrivate) && !errors.Is(err, errOtherSite)
	return unanswered || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
}

// errNoToken marks an answer as the token endpoint's, which says nothing about what was asked for.
var errNoToken = errors.New("get a token")

func (c *caller) try(ctx context.Context, key string, r request) (*answer, error) {
	if a, err := c.authorise(ctx); err != nil {
		return a, fmt.Errorf("%w: %w", errNoToken, err)
	}
	// The margin covers a request that is slower to arrive than the next.
	if err := pace.Await(ctx, c.Turns, key, c.definition.Gap()*21/20, patience); err != nil {
		return &answer{}, err
	}
	return c.send(ctx, r, func(signed *http.Request) { c.sign(signed, c.token) })
}

func (c *caller) send(ctx context.Context, r request, sign func(*http.Request)) (*answer, error) {
	timeout := time.Duration(c.definition.Timeout)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("the API did not answer within %s", timeout))
	defer cancel()
	a := &answer{askedAt: time.Now()}
	outgoing, err := http.NewRequestWithContext(ctx, r.method, r.url, bytes.NewReader(r.body))
	if err != nil {
		return a, errors.New("the address is not valid")
	}
	outgoing.Header.Set("User-Agent", "Lowtide")
	outgoing.Header.Set("Accept", "application/json")
	for name, value := range r.header {
		outgoing.Header.Set(name, value)
	}
	sign(outgoing)
	response, err := c.client.Do(outgoing)
	if failure, unsent := errors.AsType[*url.Error](err); unsent {
		return a, failure.Err
	}
	defer response.Body.Close()
	if a.body, err = io.ReadAll(io.LimitReader(response.Body, maxAnswerSize+1)); err != nil {
		return a, err
	}
	a.status, a.header, a.body = response.StatusCode, response.Header, bytes.TrimPrefix(a.body, []byte("\ufeff"))
	switch {
	case a.status != http.StatusOK:
		return a, fmt.Errorf("the API answered %d %s%s", a.status, http.StatusText(a.status), c.explanation(a))
	case len(a.body) > maxAnswerSize:
		return a, errors.New("the answer is over 32 MB; ask for smaller pages")
	case !json.Valid(a.body):
		return a, errors.New("the answer is not JSON, or is nested more than 10,000 deep")
	}
	return a, nil
}

// explanation is the API's own word on a failure.
func (c *caller) explanation(a *answer) string {
	for _, path := range []string{"errors.0.message", "error.message", "message", "error_description", "detail", "error"} {
		if text := a.json(path); text.Type == gjson.String {
			return ": " + c.redact(text.Str)
		}
	}
	return ""
}

// redact makes an API's text safe to store and show. Some quote the credentials that they refuse.
func (c *caller) redact(text string) string {
	basic := base64.StdEncoding.EncodeToString([]byte(c.credentials["username"] + ":" + c.credentials["password"]))
	for _, secret := range append(slices.Collect(maps.Values(c.credentials)), c.token, basic) {
		if secret != "" {
			text = strings.NewReplacer(secret, "[secret]", url.QueryEscape(secret), "[secret]").Replace(text)
		}
	}
	return fmt.Sprintf("%.300s", plaintext.Storable(text))
}
