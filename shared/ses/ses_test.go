package ses_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/wneessen/go-mail"

	"lowtide/shared/notify"
	"lowtide/shared/ses"
)

func TestEachDeliveryIsOneRequestAndOnlyARejectionIsFinal(t *testing.T) {
	var received []string
	var fault string
	status := http.StatusOK
	fake := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body struct {
			Content struct{ Raw struct{ Data []byte } }
		}
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&body))
		assert.Equal(t, "/v2/email/outbound-emails", r.URL.Path)
		received = append(received, string(body.Content.Raw.Data))
		w.Header().Set("X-Amzn-ErrorType", fault)
		w.WriteHeader(status)
		_, _ = w.Write([]byte(`{}`))
	}))
	defer fake.Close()
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL_SESV2": fake.URL, "AWS_ENDPOINT_URL": fake.URL, "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS": "false",
		"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_PROFILE": "", "AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
	} {
		t.Setenv(name, value)
	}
	transport, msg := ses.Open("eu-west-1"), mail.NewMsg()
	require.NoError(t, errors.Join(msg.From("alerts@lowtide.example"), msg.To("ann@shoppers.example")))

	require.NoError(t, transport.Deliver(t.Context(), msg))
	assert.Contains(t, received[0], "To: <ann@shoppers.example>")

	status, fault = http.StatusTooManyRequests, "TooManyRequestsException"
	err := transport.Deliver(t.Context(), msg)
	require.Error(t, err)
	assert.NotErrorIs(t, err, notify.ErrRefused)

	status, fault = http.StatusBadRequest, "MessageRejected"
	assert.ErrorIs(t, transport.Deliver(t.Context(), msg), notify.ErrRefused)
	assert.Len(t, received, 3)
}
