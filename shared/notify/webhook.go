package notify

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"lowtide/shared/alert"
	"lowtide/shared/pace"
)

// Event is the body of a webhook.
type Event struct {
	ID   string `json:"id"`
	Type string `json:"type"`
	alert.Shopper
	Alerts []alert.Hit `json:"alerts"`
}

// Webhooks posts events, signed as Standard Webhooks describes.
type Webhooks struct{ Client *http.Client }

// Send implements Sender.
func (s Webhooks) Send(ctx context.Context, m *Message) error {
	body, bodyErr := json.Marshal(Event{ID: m.ID, Type: "alerts.fired", Shopper: m.Shopper, Alerts: m.Hits})
	key, keyErr := base64.StdEncoding.DecodeString(strings.TrimPrefix(m.Channel.Secret, alert.WebhookSecretPrefix))
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, m.Channel.Address, bytes.NewReader(body))
	if err = errors.Join(bodyErr, keyErr, err); err != nil {
		return err
	}
	timestamp, mac := strconv.FormatInt(time.Now().Unix(), 10), hmac.New(sha256.New, key)
	fmt.Fprintf(mac, "%s.%s.%s", m.ID, timestamp, body)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Webhook-Id", m.ID)
	request.Header.Set("Webhook-Timestamp", timestamp)
	request.Header.Set("Webhook-Signature", "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	response, err := withoutRedirects(s.Client).Do(request)
	if err != nil {
		return withoutAddress(err)
	}
	defer response.Body.Close()
	return outcomeOf(response, map[int]error{http.StatusGone: ErrGone})
}

// withoutRedirects keeps a POST from turning into a GET that looks like success.
func withoutRedirects(client *http.Client) *http.Client {
	direct := *client
	direct.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &direct
}

// withoutAddress keeps a URL, which is often a secret, out of the log.
func withoutAddress(err error) error {
	if failure, is := errors.AsType[*url.Error](err); is {
		return failure.Err
	}
	return err
}

// outcomeOf reads a receiver's answer. final has the statuses that trying again cannot mend.
func outcomeOf(response *http.Response, final map[int]error) error {
	if response.StatusCode/100 == 2 {
		return nil
	}
	failure := fmt.Errorf("the receiver answered %d", response.StatusCode)
	if verdict := final[response.StatusCode]; verdict != nil {
		return fmt.Errorf("%w: %w", verdict, failure)
	}
	return busy{failure, pace.RetryAfter(response.Header)}
}
