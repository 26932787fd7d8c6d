package spine_test

import (
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/api"
	"lowtide/shared/client"
	"lowtide/tests/rig"
)

func TestUpNamesWhyItCannotStart(t *testing.T) {
	t.Parallel()
	taken := strings.TrimPrefix(shared.Env["LOWTIDE_URL"], "http://")
	for _, c := range []struct{ listen, data, setting, cause string }{
		{taken, t.TempDir(), "", taken + " is already in use"},
		{"127.0.0.1:0", shared.Data, "", "another `lowtide up` is using"},
		{"127.0.0.1:0", t.TempDir(), "PATH=", "redis-server is missing"},
		{"127.0.0.1:0", t.TempDir(), "LOWTIDE_COUNTRY=Narnia", "LOWTIDE_COUNTRY"},
	} {
		up := exec.Command(rig.Program, "up", "--listen", c.listen, "--data", c.data)
		up.Env = rig.Environment(strings.Fields(c.setting)...)
		output, err := up.CombinedOutput()
		require.Error(t, err)
		assert.Contains(t, string(output), c.cause)
	}
}

func TestUpUsesTheServersThatSettingsName(t *testing.T) {
	t.Parallel()
	settings := []string{"LOWTIDE_ADMIN_TOKEN=chosen"}
	lender := rig.Own(t)
	for name := range strings.FieldsSeq("POSTGRES_URL REDIS_URL REDIS_CLUSTER KAFKA_BROKERS CLICKHOUSE_URL") {
		settings = append(settings, "LOWTIDE_"+name+"="+lender.Env["LOWTIDE_"+name])
	}
	borrower := rig.Own(t, settings...)
	assert.NoDirExists(t, borrower.Data+"/postgres")
	assert.Equal(t, "chosen", borrower.Admin().Token)
	shop := borrower.Shop(t, "US")
	shop.Send(shop.Event("a", "10.00", ago(0), nil))
	shop.HasHistory("a", "10.00")
	assert.Contains(t, lender.Run(t, "retailer", "list"), shop.ID)
}

func TestWritingNeedsTheToken(t *testing.T) {
	t.Parallel()
	for _, token := range []string{"", "wrong"} {
		stranger := client.Client{URL: shared.Env["LOWTIDE_URL"], Token: token}
		for _, request := range []string{"POST /admin/retailers", "GET /admin/dlq", "POST /admin/dlq/discard", "POST /admin/reviews/p1/accept"} {
			_, err := client.Call[any](t.Context(), stranger, request, api.NewRetailer{ID: "intruder"})
			assert.True(t, client.HasStatus(err, http.StatusUnauthorized), "%s: %v", request, err)
		}
	}
}

func TestAPresignedAddressReachesOneKey(t *testing.T) {
	t.Parallel()
	mine, theirs := shared.Shop(t, "US"), shared.Shop(t, "US")
	slot := rig.Call[api.UploadSlot](t, shared, "POST /retailers/"+mine.ID+"/uploads", api.NewUpload{Filename: "feed.csv"})
	unsigned, _, _ := strings.Cut(slot.URL, "?")
	for address, status := range map[string]int{
		slot.URL: http.StatusOK,
		unsigned: http.StatusForbidden,
		strings.Replace(slot.URL, mine.ID, theirs.ID, 1): http.StatusForbidden,
	} {
		put, err := http.NewRequest(http.MethodPut, address, strings.NewReader("id,price\na,1.00\n"))
		require.NoError(t, err)
		response, err := http.DefaultClient.Do(put)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		assert.Equal(t, status, response.StatusCode)
	}
}
