package alerts_test

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/emersion/go-smtp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/alert"
	"lowtide/shared/api"
	"lowtide/shared/notify"
	"lowtide/tests/rig"
)

// receiver is a web server that answers with its statuses in turn, and then with the last for ever.
type receiver struct {
	*httptest.Server
	mutex sync.Mutex
	calls []call
}

type call struct {
	http.Header
	body []byte
}

func newReceiver(t *testing.T, statuses ...int) *receiver {
	r := &receiver{}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		r.mutex.Lock()
		defer r.mutex.Unlock()
		w.WriteHeader(statuses[min(len(r.calls), len(statuses)-1)])
		r.calls = append(r.calls, call{request.Header, body})
	}))
	t.Cleanup(r.Close)
	return r
}

func (r *receiver) await(t *testing.T, count int) (calls []call) {
	rig.Eventually(t, func(t *assert.CollectT) {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		calls = slices.Clone(r.calls)
		assert.Len(t, calls, count)
	})
	return calls
}

func (s *scene) connect(user, address string) alert.Channel {
	s.Cleanup(func() { rig.Call[any](s, s.lowtide, "DELETE /alerts/shopper?user_id="+user, nil) })
	return rig.Call[alert.Channel](s, s.lowtide, "POST /alerts/channels?user_id="+user, api.NewChannel{WebhookURL: address})
}

func TestAWebhookIsSignedAndRetriedUnderOneID(t *testing.T) {
	s := newScene(t)
	user, hook := rand.Text(), newReceiver(t, http.StatusServiceUnavailable, http.StatusNoContent)
	channel := s.connect(user, hook.URL)
	s.watch(s.sell("earbuds", "175.00"), rig.Fields{"target_price": 180, "user_id": user})
	s.receives(1)

	calls := hook.await(t, 2)
	last := calls[1]
	assert.Equal(t, calls[0].Get("Webhook-Id"), last.Get("Webhook-Id"))
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(channel.Secret, "whsec_"))
	require.NoError(t, err)
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(last.Get("Webhook-Id") + "." + last.Get("Webhook-Timestamp") + "." + string(last.body)))
	assert.Equal(t, "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)), last.Get("Webhook-Signature"))

	var sent notify.Event
	require.NoError(t, json.Unmarshal(last.body, &sent))
	assert.Equal(t, user, sent.UserID)
	require.Len(t, sent.Alerts, 1)
	assert.Equal(t, "175.00", sent.Alerts[0].Price)
}

func TestAWebhookThatIsGoneIsRemoved(t *testing.T) {
	s := newScene(t)
	user := rand.Text()
	s.connect(user, newReceiver(t, http.StatusGone).URL)
	s.watch(s.sell("earbuds", "175.00"), rig.Fields{"target_price": 180, "user_id": user, "email": ""})
	rig.Eventually(t, func(t *assert.CollectT) {
		assert.Empty(t, rig.Call[api.List[alert.Channel]](t, shared, "GET /alerts/channels?user_id="+user, nil).Data)
	})
}

func TestASilentHostHoldsUpNoOtherChannel(t *testing.T) {
	s := newScene(t)
	release, waiting := make(chan struct{}), make(chan struct{}, 1000)
	silent := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		waiting <- struct{}{}
		<-release
	}))
	t.Cleanup(silent.Close)
	t.Cleanup(func() { close(release) })
	const users = 80
	product := s.sell("earbuds", "200.00")
	for i := range users {
		user := fmt.Sprint(s.shop.ID, i)
		s.connect(user, silent.URL)
		s.watch(product, rig.Fields{"target_price": 180, "user_id": user, "email": ""})
	}
	s.sell("earbuds", "175.00")
	<-waiting

	hook := newReceiver(t, http.StatusOK)
	s.connect(s.shop.ID, hook.URL)
	s.watch(product, rig.Fields{"target_price": 180, "user_id": s.shop.ID})
	hook.await(t, 1)
	s.receives(1)
	assert.Less(t, len(waiting), users-1, "it went ahead of older messages")
}

func TestMailIsRetriedUnlessTheAddressDoesNotExist(t *testing.T) {
	s := newScene(t)
	product, missing := s.sell("earbuds", "175.00"), sceneOn(t, shared)
	post.refuse(s.email, &smtp.SMTPError{Code: 451, Message: "later"}, &smtp.SMTPError{Code: 554, EnhancedCode: smtp.EnhancedCode{5, 7, 1}, Message: "no relaying"})
	post.refuse(missing.email, &smtp.SMTPError{Code: 550, EnhancedCode: smtp.EnhancedCode{5, 1, 1}, Message: "no such user"})
	missing.watch(product, at180)
	s.watch(product, at180)
	s.receives(1)
	missing.hasOnly(0)
}
