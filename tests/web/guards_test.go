package web_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/api"
	"lowtide/shared/config"
	"lowtide/shared/review"
	"lowtide/tests/rig"
)

func TestWhatARetailerWritesStaysText(t *testing.T) {
	t.Parallel()
	const hostile = `Zither </title><script>window.ran=1</script><img id=planted src=x onerror="window.ran=1">'"{{.}}`
	shop, now := demo.Shop(t, "US"), time.Now()
	key := "pages/" + shop.ID + "/page.html.gz"
	require.NoError(t, connect(t, func(*config.Settings) {}).Bucket.PutPage(t.Context(), key, []byte(hostile+"<b>0.37</b>"+hostile)))
	shop.Send(shop.Event(`a?"><img id=planted>`, "80.00", now.Add(-time.Minute), rig.Fields{
		"sku": "a", "title": hostile, "brand": hostile, "category": hostile, "description": hostile, "image_url": "javascript:window.ran=1",
	}))
	p := newPerson(t, gateway(t, changesOf(t, shop.ID)).URL+stage)
	inert := func(selector string) {
		p.sees(selector, hostile)
		assert.Zero(t, p.count("#planted, [href^=javascript], [src^=javascript]"))
		assert.False(t, read[bool](p, p, `"ran" in window`))
	}
	p.open("/live")
	p.sees("[data-link]", "Live")
	shop.Send(shop.Event("a", "115.00", now.Add(-time.Second), rig.Fields{"sku": "a"}))
	inert(".ticker .fresh")
	p.site = site()
	p.finds("/search?q="+url.QueryEscape(hostile), ".card", "Zither")
	inert("h1")
	p.leave(func() { p.click(".card a", "Zither") })
	inert("h1")
	p.audit()

	shop.Send(shop.Event("a", "0.37", now, rig.Fields{"sku": "a", "raw_html_s3_key": key}))
	p.signIn(demo.Admin().Token)
	for _, item := range rig.Call[api.List[review.Item]](t, demo, "GET /admin/reviews?kind=price", nil).Data {
		if item.Retailer == shop.ID {
			p.open("/operator/prices?review=" + item.ID)
		}
	}
	inert("#evidence")
	p.excuse("favicon.ico")
	p.follow("Whole source")
	inert("body")
}

func TestAFormFromAnotherSiteIsRefused(t *testing.T) {
	t.Parallel()
	s := newScript(t, site())
	guard := s.signIn(demo.Admin().Token)
	add := func(s *script, guard string, headers ...string) int {
		return s.ask("POST /operator/retailers", url.Values{"guard": {guard}, "id": {"forged"}, "country": {"US"}}, headers...).status
	}
	assert.Equal(t, http.StatusForbidden, add(s, ""))
	assert.Equal(t, http.StatusForbidden, add(s, newScript(t, site()).signIn(demo.Admin().Token)))
	assert.Equal(t, http.StatusForbidden, add(s, guard, "Sec-Fetch-Site", "same-site"))
	assert.Equal(t, http.StatusForbidden, add(s, guard, "Origin", "https://shop.example"))
	assert.Equal(t, http.StatusForbidden, add(newScript(t, site()), guard))
	assert.Equal(t, http.StatusUnauthorized, s.ask("GET /admin/retailers", nil).status, "a cookie opens no route of the API")
	assert.Equal(t, http.StatusSeeOther, add(s, guard), "and none of those has added it")
	for _, path := range []string{"/sign-in", "/p/1"} {
		assert.Equal(t, http.StatusForbidden, s.ask("POST "+path, url.Values{"secret": {demo.Admin().Token}}, "Sec-Fetch-Site", "cross-site").status)
	}

	assert.NotContains(t, s.ask("GET /", nil).header.Get("Content-Security-Policy"), "unsafe")
	cookie := s.ask("POST /sign-in", url.Values{"secret": {demo.Admin().Token}}, "X-Forwarded-Proto", "https").header.Get("Set-Cookie")
	assert.Regexp(t, `^__Host-.*; HttpOnly; Secure; SameSite=Lax$`, cookie)
	assert.NotContains(t, cookie, demo.Admin().Token)
}

func TestASessionEndsWithItsKeyItsTokenOrSigningOut(t *testing.T) {
	t.Parallel()
	key, seller := keyOf(t, demo.Shop(t, "US")), newScript(t, site())
	seller.signIn(key.Secret)
	address, err := url.Parse(site())
	require.NoError(t, err)
	session := seller.client.Jar.Cookies(address)[0]
	assert.Equal(t, http.StatusSeeOther, seller.ask("GET /operator/keys", nil, "Cookie", fmt.Sprintf("lowtide%s-operator=%s", address.Port(), session.Value)).status)
	rig.Call[any](t, demo, "POST /admin/keys/revoke", api.Revocation{Key: key.Secret})
	assert.Equal(t, http.StatusSeeOther, seller.ask("GET /retailer", nil).status)
	reader := rig.Call[api.IssuedKey](t, demo, "POST /admin/keys", api.NewKey{Name: "app"})
	for _, secret := range []string{"", "wrong", key.Secret, reader.Secret} {
		assert.Equal(t, http.StatusForbidden, seller.ask("POST /sign-in", url.Values{"secret": {secret}}).status)
	}

	operator := newScript(t, site())
	guard := operator.signIn(demo.Admin().Token)
	cookie := operator.client.Jar.Cookies(address)[0].String()
	statusWith := func(token string) int {
		instance := httptest.NewServer(api.New(connect(t, func(s *config.Settings) { s.AdminToken = token })))
		defer instance.Close()
		return newScript(t, instance.URL).ask("GET /operator/keys", nil, "Cookie", cookie, "Host", address.Host).status
	}
	assert.Equal(t, http.StatusOK, statusWith(demo.Admin().Token))
	assert.Equal(t, http.StatusSeeOther, statusWith("another"))
	operator.ask("POST /operator/sign-out", url.Values{"guard": {guard}})
	assert.Equal(t, http.StatusSeeOther, statusWith(demo.Admin().Token))
}

func TestPagesHaveTheirOwnAllowanceAndAssetsNeedNone(t *testing.T) {
	t.Parallel()
	instance := httptest.NewServer(api.New(connect(t, func(s *config.Settings) {
		s.RateLimit, s.TrustedProxies = 1, []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
	})))
	defer instance.Close()
	s := newScript(t, instance.URL)
	status := func(path string) int { return s.ask("GET "+path, nil, "X-Forwarded-For", "192.0.2.7").status }
	for range 6 {
		assert.Equal(t, http.StatusOK, status("/sign-in"))
	}
	assert.Equal(t, http.StatusTooManyRequests, status("/sign-in"))
	assert.Equal(t, http.StatusOK, status("/assets/site.css"))
	assert.Equal(t, http.StatusOK, status("/products/1"))
}
