package feeds_test

import (
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/api"
	"lowtide/shared/client"
	"lowtide/tests/rig"
)

const anvil = "id,title,link,price\na,Anvil,LINK/a,10.00 USD\n"

func status(t *testing.T, key, request string, body any) int {
	_, err := client.Call[any](t.Context(), client.Client{URL: shared.Admin().URL, Token: key}, request, body)
	if refusal, refused := errors.AsType[*client.Error](err); refused {
		return refusal.Status
	}
	require.NoError(t, err)
	return http.StatusOK
}

func TestARetailersKeyReachesOnlyThatRetailerUntilItIsRevoked(t *testing.T) {
	t.Parallel()
	own, other := shared.Shop(t, "US"), shared.Shop(t, "US")
	key := strings.TrimSpace(shared.Run(t, "key", "add", "--retailer", own.ID))
	assert.EqualValues(t, 1, own.Push(anvil, "--key", key).New)

	theirs, slot := other.Push(anvil), api.NewUpload{Filename: "feed.csv"}
	assert.Equal(t, http.StatusForbidden, status(t, key, "POST /retailers/"+other.ID+"/uploads", slot))
	assert.Equal(t, http.StatusForbidden, status(t, key, "GET /admin/retailers", nil))
	assert.Equal(t, http.StatusNotFound, status(t, key, "GET /retailers/"+own.ID+"/uploads/report?key="+url.QueryEscape(theirs.Key), nil))
	assert.Equal(t, http.StatusUnauthorized, status(t, "", "POST /retailers/"+own.ID+"/uploads", slot))

	shared.Run(t, "key", "revoke", key)
	assert.Equal(t, http.StatusUnauthorized, status(t, key, "POST /retailers/"+own.ID+"/uploads", slot))
}

func TestAReadKeyWritesNothingAndIsShownOnce(t *testing.T) {
	t.Parallel()
	key := rig.RunJSON[api.IssuedKey](t, shared, "key", "add", "--name", "storefront", "--rate-limit", "5000")
	assert.Equal(t, 5000, key.RateLimit)
	assert.Equal(t, http.StatusForbidden, status(t, key.Secret, "POST /retailers/"+shared.Shop(t, "US").ID+"/uploads", api.NewUpload{}))

	var stored string
	require.NoError(t, shared.Database(t).QueryRow(t.Context(), `SELECT k::text FROM api_keys k WHERE id = $1`, key.ID).Scan(&stored))
	listed := shared.Run(t, "key", "list", "--json")
	assert.Contains(t, listed, key.Hint)
	assert.NotContains(t, listed+stored, key.Secret)

	assert.Contains(t, shared.Run(t, "key", "revoke", strconv.FormatInt(key.ID, 10)), "revoked")
	_, complaint, err := shared.Try("key", "revoke")
	require.Error(t, err)
	assert.Contains(t, complaint, "say what to revoke")
}
