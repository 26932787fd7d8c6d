package notify

import (
	"context"
	"crypto/ecdh"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"net/mail"
	"strings"

	"github.com/SherClockHolmes/webpush-go"

	"lowtide/shared/alert"
)

const (
	pushLifeSeconds = 24 * 60 * 60
	// maxPushLink leaves room for the rest in the 3,993 bytes that a push message can hold.
	maxPushLink = 2500
)

// Notification is what a service worker is given to show.
type Notification struct {
	Title string `json:"title"`
	Body  string `json:"body"`
	URL   string `json:"url,omitempty"`
	// Tag is the same on a repeat, which a browser then shows once.
	Tag string `json:"tag"`
}

// Pusher sends Web Push messages.
type Pusher struct {
	Client *http.Client
	Signer alert.Signer
	// From is the mail address at which push services can reach the operator.
	From string
}

// VAPIDKeys derives the deployment's key pair from its secret, in base64url.
func VAPIDKeys(secret alert.Signer) (public, private string, err error) {
	if secret == "" {
		return "", "", errors.New("there is no signing secret to derive a Web Push key from")
	}
	scalar, err := hkdf.Key(sha256.New, []byte(secret), nil, "vapid", 32)
	if err != nil {
		return "", "", err
	}
	key, err := ecdh.P256().NewPrivateKey(scalar)
	if err != nil {
		return "", "", err
	}
	return base64.RawURLEncoding.EncodeToString(key.PublicKey().Bytes()), base64.RawURLEncoding.EncodeToString(scalar), nil
}

// Send implements Sender.
func (s Pusher) Send(ctx context.Context, m *Message) error {
	public, private, keyErr := VAPIDKeys(s.Signer)
	operator, fromErr := mail.ParseAddress(s.From)
	payload, err := notificationOf(m)
	if err = errors.Join(keyErr, fromErr, err); err != nil {
		return err
	}
	response, err := webpush.SendNotificationWithContext(ctx, payload,
		&webpush.Subscription{Endpoint: m.Channel.Address, Keys: webpush.Keys{Auth: m.Channel.Secret, P256dh: m.Channel.PublicKey}},
		&webpush.Options{
			HTTPClient: withoutRedirects(s.Client), Subscriber: operator.Address, TTL: pushLifeSeconds,
			VAPIDPublicKey: public, VAPIDPrivateKey: private,
		})
	if err != nil {
		return withoutAddress(err)
	}
	defer response.Body.Close()
	return outcomeOf(response, map[int]error{
		http.StatusNotFound: ErrGone, http.StatusGone: ErrGone, http.StatusBadRequest: ErrRefused, http.StatusRequestEntityTooLarge: ErrRefused,
	})
}

func notificationOf(m *Message) ([]byte, error) {
	news := newsOf(m.Hits)
	var body strings.Builder
	if err := letters.ExecuteTemplate(&body, "price", news[0]); err != nil {
		return nil, err
	}
	n := Notification{Title: headline(news), Body: body.String(), Tag: m.ID}
	if link, _ := json.Marshal(news[0].URL); len(link) <= maxPushLink {
		n.URL = news[0].URL
	}
	return json.Marshal(n)
}
