package alerts_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/alert"
	"lowtide/shared/api"
	"lowtide/shared/client"
	"lowtide/shared/postgres"
	"lowtide/tests/rig"
)

func TestAnAlertWaitsForItsAddressToConfirm(t *testing.T) {
	s := newScene(t)
	product := s.sell("earbuds", "175.00")
	assert.False(t, s.ask(product, rig.Fields{"target_price": 180, "email": " " + strings.ToUpper(s.email)}).Active)
	request := s.receives(1)
	assert.Contains(t, request.text, "at or below 180.00 USD")
	s.hasOnly(1)

	// A link confirms what its mail listed, and not what a stranger adds later.
	s.ask(product, rig.Fields{"target_price": 190})
	s.receives(2)
	_, page := browse(t, request.link(alert.Confirm), nil)
	assert.Contains(t, page, "at or below $180.00")
	assert.NotContains(t, page, "$190.00")
	// A mail scanner gets no further than that.
	s.reaches(alert.Unconfirmed, alert.Unconfirmed)
	status, page := browse(t, request.link(alert.Confirm), url.Values{})
	assert.Equal(t, http.StatusOK, status)
	assert.Contains(t, page, "Confirmed.")
	assert.Contains(t, s.receives(3).text, "175.00 USD at")
	s.reaches(alert.Fired, alert.Unconfirmed)

	browse(t, request.link(alert.Confirm), url.Values{})
	s.reaches(alert.Fired, alert.Unconfirmed)
}

func TestTheFormCannotFloodAMailbox(t *testing.T) {
	s := newScene(t)
	product := s.sell("earbuds", "200.00")
	spellings := []string{s.email}
	for i := range 15 {
		spellings = append(spellings, strings.Replace(s.email, "@", fmt.Sprintf("+%d@", i), 1))
	}
	for range 2 {
		for _, address := range spellings {
			s.ask(product, rig.Fields{"target_price": 180, "email": address})
		}
		s.settle()
	}
	mails := 0
	for _, address := range spellings {
		mails += len(post.inbox(address))
	}
	assert.Equal(t, alert.ConfirmationPace.Burst, mails)
}

func TestTheFormDoesNotTellWhetherAnAddressIsKnown(t *testing.T) {
	s := newScene(t)
	product := s.sell("earbuds", "200.00")
	s.watch(product, at180)
	known, unknown := s.ask(product, at180), s.ask(product, rig.Fields{"target_price": "180.00", "email": newAddress()})
	unknown.ID, unknown.CreatedAt, unknown.Email = known.ID, known.CreatedAt, known.Email
	assert.Equal(t, known, unknown)
}

func TestALinkReachesOnlyItsOwnAlerts(t *testing.T) {
	s := newScene(t)
	product := s.sell("earbuds", "175.00")
	s.watch(product, at180)
	mail, other := s.receives(1), sceneOn(t, shared)
	theirs := other.watch(product, rig.Fields{"target_price": "123.45"})

	mine, err := client.Call[api.AlertPage](t.Context(), s.as(mail.key()), "GET /alerts?email="+other.email, nil)
	require.NoError(t, err)
	assert.Equal(t, s.alerts(t), mine.Data)
	assert.Equal(t, http.StatusNotFound, s.status(mail.key(), fmt.Sprint("DELETE /alerts/", theirs.ID), nil))
	assert.Equal(t, http.StatusNotFound, s.status(mail.key(), fmt.Sprint("PATCH /alerts/", theirs.ID), rig.Fields{"active": false}))
	status, page := browse(t, mail.link(alert.Manage), url.Values{"do": {"delete"}, "id": {fmt.Sprint(theirs.ID)}})
	assert.Equal(t, http.StatusNotFound, status)
	assert.NotContains(t, page, "123.45")

	for _, token := range []string{"", mail.key()[1:], path.Base(mail.link(alert.Unsubscribe))} {
		assert.Equal(t, http.StatusUnauthorized, s.status(token, "GET /alerts?email="+other.email, nil))
		assert.Equal(t, http.StatusUnauthorized, s.status(token, fmt.Sprint("DELETE /alerts/", theirs.ID), nil))
		assert.Equal(t, http.StatusUnauthorized, s.status(token, "POST /alerts/channels?email="+other.email, rig.Fields{"webhook_url": "http://127.0.0.1/"}))
	}
	assert.Equal(t, http.StatusUnauthorized, s.status(mail.key(), "POST /alerts", s.body(product, rig.Fields{"target_price": 1, "user_id": "7"})))

	// The key vouches for its own address alone.
	require.Zero(t, s.status(mail.key(), "POST /alerts", s.body(product, rig.Fields{"target_price": 1})))
	require.Zero(t, s.status(mail.key(), "POST /alerts", other.body(product, rig.Fields{"target_price": 1})))
	s.reaches(alert.Fired, alert.Active)
	other.reaches(alert.Active, alert.Unconfirmed)
}

func TestTheManagePageChangesAndDeletes(t *testing.T) {
	s := newScene(t)
	id := fmt.Sprint(s.watch(s.sell("earbuds", "175.00"), at180).ID)
	manage := s.receives(1).link(alert.Manage)
	_, page := browse(t, manage+"?do=erase", nil)
	assert.Contains(t, page, "Reached $175.00")

	status, page := browse(t, manage, url.Values{"do": {"start"}, "id": {id}, "target_price": {"cheap"}})
	assert.Equal(t, http.StatusBadRequest, status)
	assert.Contains(t, page, "plain decimal number")
	_, page = browse(t, manage, url.Values{"do": {"start"}, "id": {id}, "target_price": {"150"}})
	assert.Contains(t, page, "at or below $150.00")
	s.reaches(alert.Active)
	browse(t, manage, url.Values{"do": {"pause"}, "id": {id}})
	s.reaches(alert.Paused)
	browse(t, manage, url.Values{"do": {"delete"}, "id": {id}})
	s.reaches()

	browse(t, manage, url.Values{"do": {"erase"}})
	status, _ = browse(t, manage, nil)
	assert.Equal(t, http.StatusNotFound, status)
	assert.Zero(t, s.traces())
}

// traces counts the rows that hold the shopper's address.
func (s *scene) traces() (rows int) {
	require.NoError(s, s.lowtide.Database(s.T).QueryRow(s.Context(),
		`SELECT (SELECT count(*) FROM shoppers WHERE email = $1) + (SELECT count(*) FROM channels WHERE address = $1)`, s.email).Scan(&rows))
	return rows
}

func TestOneClickUnsubscribesAndAFetchDoesNot(t *testing.T) {
	s := newScene(t)
	product := s.sell("earbuds", "175.00")
	s.watch(product, rig.Fields{"target_price": 150})
	s.watch(product, at180)
	mail := s.receives(1)
	assert.Equal(t, "List-Unsubscribe=One-Click", mail.Get("List-Unsubscribe-Post"))
	link := strings.Trim(mail.Get("List-Unsubscribe"), "<>")

	browse(t, link, nil)
	s.reaches(alert.Active, alert.Fired)
	status, _ := browse(t, link, url.Values{"List-Unsubscribe": {"One-Click"}})
	assert.Equal(t, http.StatusOK, status)
	s.sell("earbuds", "140.00")
	s.hasOnly(1)
	s.reaches(alert.Paused, alert.Fired)
}

func TestAnAddressThatNeverConfirmsIsForgotten(t *testing.T) {
	s := newScene(t)
	product, regular := s.sell("earbuds", "200.00"), sceneOn(t, shared)
	s.ask(product, at180)
	regular.ask(product, at180)
	regular.watch(product, at180)
	_, err := shared.Database(t).Exec(t.Context(), `
		WITH aged AS (UPDATE shoppers SET asked_at = now() - interval '8 days' WHERE email IN ($1, $2) RETURNING id)
		UPDATE alerts SET created_at = now() - interval '8 days' WHERE shopper_id IN (SELECT id FROM aged)`, s.email, regular.email)
	require.NoError(t, err)
	db, err := postgres.Open(t.Context(), shared.Env["LOWTIDE_POSTGRES_URL"])
	require.NoError(t, err)
	defer db.Close()
	require.NoError(t, db.ForgetUnconfirmed(t.Context()))
	assert.Zero(t, s.traces())
	regular.reaches(alert.Active)
}

func TestNumbersAreTakenExactlyAndBadInputIsNamed(t *testing.T) {
	s := newScene(t)
	product := s.sell("earbuds", "200.00")
	added := s.watch(product, rig.Fields{"product_id": product, "target_price": json.Number("19.99"), "currency": "usd"})
	assert.Equal(t, "19.99", *added.TargetPrice)

	for field, values := range map[string][]any{
		"target_price": {nil, "0", -5, "1.999", json.Number("19.990000000000000001"), "NaN", "1e400", strings.Repeat("9", 30), true},
		"email":        {"", "ann", "Ann <ann@shoppers.example>", "a@shoppers.example,b@shoppers.example", "a@shoppers.example\r\nBcc: b", "a\x00@shoppers.example"},
		"currency":     {"dollars"},
		"percent":      {10},
		"days":         {-1},
		"retailers":    {[]string{"nobody"}, []string{"\x00"}},
		"user_id":      {"a\x00"},
	} {
		for _, value := range values {
			_, err := client.Call[any](t.Context(), shared.Admin(), "POST /alerts", s.body(product, rig.Fields{"target_price": 1, field: value}))
			assert.True(t, client.HasStatus(err, http.StatusBadRequest), "%s %q: %v", field, value, err)
			assert.ErrorContains(t, err, field)
		}
	}
	assert.Equal(t, http.StatusNotFound, s.status("", "POST /alerts", s.body(1<<60, at180)))
	s.reaches(alert.Active)
}

func TestTheCommandsAddListAndDelete(t *testing.T) {
	s := newScene(t)
	added := rig.RunJSON[alert.Summary](t, shared, "alert", "add", fmt.Sprint(s.sell("earbuds", "200.00")), "--percent", "15", "--email", s.email)
	assert.Regexp(t, `active .* 15% off 200.00 USD, at or below 170.00 USD`, shared.Run(t, "alert", "list", "--email", s.email))
	shared.Run(t, "alert", "delete", fmt.Sprint(added.ID))
	s.reaches()
}
