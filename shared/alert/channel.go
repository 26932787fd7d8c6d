package alert

import (
	"crypto/ecdh"
	"crypto/rand"
	"encoding/base64"
	"net/url"
	"strings"

	"lowtide/shared/problem"
)

// ChannelKind is a way of reaching a shopper.
type ChannelKind string

// The kinds of channel.
const (
	Email   ChannelKind = "email"
	Push    ChannelKind = "push"
	Webhook ChannelKind = "webhook"
)

// Limit is how many channels of the kind a shopper can have. One more replaces the oldest.
func (k ChannelKind) Limit() int {
	if k == Email {
		return 1
	}
	return 10
}

// WebhookSecretPrefix starts a webhook's secret, before its key in base64.
const WebhookSecretPrefix = "whsec_"

const maxURLLength = 2048

// Channel is where all of a shopper's notifications go.
type Channel struct {
	ID      int64       `json:"id,string"`
	Kind    ChannelKind `json:"kind" enum:"email,push,webhook"`
	Address string      `json:"address"`
	// Host is the server behind a webhook or a push subscription.
	Host string `json:"-"`
	// Secret signs a webhook, or is a subscription's auth. PublicKey is its p256dh.
	Secret    string `json:"secret,omitempty" doc:"What a webhook is signed with; shown when it is added"`
	PublicKey string `json:"-"`
}

// NewEmail checks an address.
func NewEmail(text string) (Channel, error) {
	address, err := parseEmail(text)
	return Channel{Kind: Email, Address: address}, err
}

// NewWebhook checks a URL, and gives it a secret.
func NewWebhook(address string) (Channel, error) {
	host, err := hostOf("webhook_url", address)
	secret := WebhookSecretPrefix + base64.StdEncoding.EncodeToString([]byte(rand.Text()))
	return Channel{Kind: Webhook, Address: address, Host: host, Secret: secret}, err
}

// NewPush checks a browser's subscription.
func NewPush(endpoint, p256dh, auth string) (Channel, error) {
	const authLength = 16
	point, secret := decodeKey(p256dh), decodeKey(auth)
	if _, err := ecdh.P256().NewPublicKey(point); err != nil || len(secret) != authLength {
		return Channel{}, problem.Invalid.Errorf("push.keys: p256dh must be a P-256 point and auth %d bytes, both in base64url", authLength)
	}
	host, err := hostOf("push.endpoint", endpoint)
	encode := base64.RawURLEncoding.EncodeToString
	return Channel{Kind: Push, Address: endpoint, Host: host, Secret: encode(secret), PublicKey: encode(point)}, err
}

func decodeKey(text string) []byte {
	key, _ := base64.RawURLEncoding.DecodeString(strings.TrimRight(text, "="))
	return key
}

func hostOf(field, address string) (string, error) {
	parsed, err := url.Parse(address)
	if err != nil || len(address) > maxURLLength || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https" ||
		strings.ContainsRune(parsed.Host, 0) {
		return "", problem.Invalid.Errorf("%s: give an http or https address of at most %d characters", field, maxURLLength)
	}
	return strings.ToLower(parsed.Host), nil
}
