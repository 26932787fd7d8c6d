package notify

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/alert"
	"lowtide/shared/egress"
	"lowtide/shared/offer"
)

const signer = alert.Signer("one deployment's secret")

func kettle(channel alert.Channel) *Message {
	return &Message{ID: "m1", Channel: channel, Attempts: 1, Hits: []alert.Hit{{
		Title: "Kettle", Retailer: "acme", URL: "https://acme.example/k", Price: "75.00", PreviousPrice: new("90.00"), Currency: "USD", Condition: offer.New,
	}}}
}

func serve(t *testing.T, handle http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// decrypt does a browser's part of RFC 8291.
func decrypt(browser *ecdh.PrivateKey, auth, body []byte) []byte {
	salt, sender, record := body[:16], body[21:86], body[86:]
	agreed := must(browser.ECDH(must(ecdh.P256().NewPublicKey(sender))))
	material := must(hkdf.Key(sha256.New, agreed, auth, "WebPush: info\x00"+string(browser.PublicKey().Bytes())+string(sender), 32))
	key := must(hkdf.Key(sha256.New, material, salt, "Content-Encoding: aes128gcm\x00", 16))
	nonce := must(hkdf.Key(sha256.New, material, salt, "Content-Encoding: nonce\x00", 12))
	padded := must(must(cipher.NewGCM(must(aes.NewCipher(key)))).Open(nil, nonce, record, nil))
	return []byte(strings.TrimRight(string(padded), "\x00\x02"))
}

func TestABrowserCanReadAPush(t *testing.T) {
	var header http.Header
	var body []byte
	status := http.StatusCreated
	service := serve(t, func(w http.ResponseWriter, r *http.Request) {
		header, body = r.Header, must(io.ReadAll(r.Body))
		w.WriteHeader(status)
	})
	browser, auth, encode := must(ecdh.P256().GenerateKey(rand.Reader)), []byte("sixteen bytes.. "), base64.RawURLEncoding.EncodeToString
	m := kettle(must(alert.NewPush(service.URL, encode(browser.PublicKey().Bytes()), encode(auth))))
	pusher := Pusher{Client: service.Client(), Signer: signer, From: "Lowtide <alerts@lowtide.example>"}
	require.NoError(t, pusher.Send(t.Context(), m))

	var shown Notification
	require.NoError(t, json.Unmarshal(decrypt(browser, auth, body), &shown))
	assert.Equal(t, Notification{Title: "Kettle is 75.00 USD at acme", Body: "75.00 USD at acme, was 90.00 USD", URL: "https://acme.example/k", Tag: "m1"}, shown)
	public, _, err := VAPIDKeys(signer)
	require.NoError(t, err)
	assert.Contains(t, header.Get("Authorization"), "k="+public)
	assert.Equal(t, "86400", header.Get("TTL"))

	m.Hits[0].Title, m.Hits[0].URL = strings.Repeat("<", 1000), "https://acme.example/?"+strings.Repeat("&", 2000)
	require.NoError(t, pusher.Send(t.Context(), m))
	assert.LessOrEqual(t, len(body), 4096)

	status = http.StatusNotFound
	assert.ErrorIs(t, pusher.Send(t.Context(), m), ErrGone)
}

func TestAWebhookReachesNoPrivateNetworkAndLogsNoAddress(t *testing.T) {
	hook := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the hook was called") })
	err := Webhooks{Client: egress.Client(nil)}.Send(t.Context(), kettle(must(alert.NewWebhook(hook.URL+"/secret-path"))))
	require.ErrorIs(t, err, egress.ErrPrivate)
	assert.NotContains(t, err.Error(), "secret-path")
}

func TestARedirectIsNoDeliveryAndRetryAfterIsHonoured(t *testing.T) {
	hook := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/moved" {
			w.Header().Set("Retry-After", "120")
			http.Redirect(w, r, "/moved", http.StatusFound)
		}
	})
	m := kettle(must(alert.NewWebhook(hook.URL)))
	err := Webhooks{Client: hook.Client()}.Send(t.Context(), m)
	require.ErrorContains(t, err, "302")
	assert.Equal(t, 2*time.Minute, m.backoff(err))
}

func TestASilentMailServerIsGivenUpOn(t *testing.T) {
	silent := must(net.Listen("tcp", "127.0.0.1:0"))
	defer silent.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	mailer := Mailer{Transport: SMTP("smtp://" + silent.Addr().String()), Signer: signer, From: "alerts@lowtide.example"}
	assert.ErrorContains(t, mailer.Send(ctx, kettle(must(alert.NewEmail("ann@shoppers.example")))), "dial failed")
}

func TestALongMailListsEachOfferOnceAndCountsTheRest(t *testing.T) {
	m, folder := kettle(must(alert.NewEmail("ann@shoppers.example"))), t.TempDir()
	for i := range 2 * (maxListed + 7) {
		hit := m.Hits[0]
		hit.ListingID = int64(i / 2)
		m.Hits = append(m.Hits, hit)
	}
	mailer := Mailer{Transport: Folder(folder), Signer: signer, From: "alerts@lowtide.example"}
	require.NoError(t, mailer.Send(t.Context(), m))
	text := string(must(os.ReadFile(filepath.Join(folder, "m1.eml"))))
	assert.Equal(t, maxListed, strings.Count(text, "was 90.00 USD"))
	assert.Contains(t, text, "And 7 more")
}
