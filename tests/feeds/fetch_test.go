package feeds_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/api"
	"lowtide/shared/upload"
	"lowtide/tests/rig"
)

func fetchEnds(t *testing.T, shop *rig.Shop, result string) {
	t.Helper()
	rig.Eventually(t, func(t *assert.CollectT) {
		assert.Contains(t, rig.Call[api.List[upload.Feed]](t, shared, "GET /retailers/"+shop.ID+"/feeds", nil).Data[0].Fetch.Result, result)
	})
}

func TestAFeedIsFetchedWithCredentialsAndOnlyWhenItHasChanged(t *testing.T) {
	t.Parallel()
	shop := shared.Shop(t, "US")
	var price atomic.Int32
	price.Store(10)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "shop" || password != "hush-1" || r.URL.RawQuery != "key=hush-2" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		w.Header().Set("ETag", fmt.Sprintf(`"%d"`, price.Load()))
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(fmt.Sprintf("%sa,,%s,%d\n", header, shop.Link("a"), price.Load())))
	}))
	defer server.Close()
	set := []string{"feed", "set", "--retailer", shop.ID, "--url", server.URL + "/hush-3?key=hush-2", "--username", "shop", "--json", "--password"}
	shown := shared.Run(t, append(set, "hush-wrong")...)
	fetchEnds(t, shop, "401")
	shown += shared.Run(t, "feed", "list", "--retailer", shop.ID, "--json")
	shared.Run(t, append(set, "hush-1")...)
	shop.Shows("a", "10.00")
	fetchEnds(t, shop, upload.FetchUploaded)

	shared.Run(t, "feed", "fetch", "--retailer", shop.ID)
	fetchEnds(t, shop, upload.FetchUnchanged)
	assert.Len(t, uploadsOf(t, shop), 1)

	_, err := shared.Database(t).Exec(t.Context(), `
		UPDATE feeds SET fetch_at = now(), copy = copy::jsonb || jsonb_build_object('At', now() - interval '36 hours') WHERE retailer_id = $1`, shop.ID)
	require.NoError(t, err)
	fetchEnds(t, shop, upload.FetchUploaded) // An unchanged file is read again before its offers go stale.

	price.Store(11)
	shared.Run(t, "feed", "fetch", "--retailer", shop.ID)
	shop.Shows("a", "11.00")
	assert.NotContains(t, shown+shared.Run(t, "feed", "uploads", "--retailer", shop.ID, "--json"), "hush")
	assert.Nil(t, rig.RunJSON[upload.Feed](t, shared, "feed", "set", "--retailer", shop.ID, "--no-url").Fetch)
}

func TestAFetchStopsAtAPrivateNetworkAndAtACut(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.2:0")
	require.NoError(t, err)
	private := &httptest.Server{Listener: listener, Config: &http.Server{Handler: http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("the private server was reached")
	})}}
	private.Start()
	defer private.Close()
	routes := http.NewServeMux()
	routes.Handle("/moved", http.RedirectHandler(private.URL, http.StatusFound))
	routes.HandleFunc("/cut", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "1000")
		fmt.Fprint(w, "sku,price\na,12")
	})
	allowed := httptest.NewServer(routes)
	defer allowed.Close()

	for address, result := range map[string]string{private.URL: "private network", allowed.URL + "/moved": "private network", allowed.URL + "/cut": "cut short"} {
		shop := shared.Shop(t, "US")
		shared.Run(t, "feed", "set", "--retailer", shop.ID, "--url", address)
		fetchEnds(t, shop, result)
		assert.Empty(t, uploadsOf(t, shop))
	}
}
