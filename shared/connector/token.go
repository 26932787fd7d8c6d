package connector

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"time"
)

// grant is OAuth 2's client-credentials grant. Amazon's takes JSON, which oauth2 libraries cannot send.
type grant struct {
	url, scope string
	// inBody sends the client's ID and secret as fields, not as HTTP Basic.
	inBody, asJSON bool
}

type token struct {
	value   string
	renewAt time.Time
}

func (c *caller) tokenKey() [4]string {
	return [4]string{c.grant.url, c.grant.scope, c.credentials["client_id"], c.credentials["client_secret"]}
}

// authorise sees to it that the caller has a token with 30 seconds left, if it needs one.
func (c *caller) authorise(ctx context.Context) (*answer, error) {
	if c.grant == nil {
		return nil, nil
	}
	if kept, found := c.tokens.Load(c.tokenKey()); found && time.Now().Before(kept.(token).renewAt) {
		c.token = kept.(token).value
		return nil, nil
	}
	a, err := c.send(ctx, c.tokenRequest(), func(r *http.Request) {
		if !c.grant.inBody {
			r.SetBasicAuth(c.credentials["client_id"], c.credentials["client_secret"])
		}
	})
	if c.token = a.json("access_token").Str; c.token == "" {
		return a, cmp.Or(err, errors.New("the answer has no access_token"))
	}
	life := time.Duration(cmp.Or(a.json("expires_in").Int(), 3600)) * time.Second
	c.tokens.Store(c.tokenKey(), token{value: c.token, renewAt: a.askedAt.Add(life - 30*time.Second - patience)})
	return nil, nil
}

func (c *caller) tokenRequest() request {
	fields := map[string]string{"grant_type": "client_credentials"}
	if c.grant.scope != "" {
		fields["scope"] = c.grant.scope
	}
	if c.grant.inBody {
		fields["client_id"], fields["client_secret"] = c.credentials["client_id"], c.credentials["client_secret"]
	}
	if c.grant.asJSON {
		return jsonRequest(c.grant.url, fields)
	}
	form := url.Values{}
	for name, value := range fields {
		form.Set(name, value)
	}
	return request{http.MethodPost, c.grant.url, map[string]string{"Content-Type": "application/x-www-form-urlencoded"}, []byte(form.Encode())}
}

func jsonRequest[Value any](address string, fields map[string]Value) request {
	body, _ := json.Marshal(fields) // Callers give only strings, numbers and lists of them.
	return request{http.MethodPost, address, map[string]string{"Content-Type": "application/json"}, body}
}

func bearer(r *http.Request, token string) { r.Header.Set("Authorization", "Bearer "+token) }
