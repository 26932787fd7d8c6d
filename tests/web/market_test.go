package web_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"lowtide/shared/api"
	"lowtide/tests/rig"
)

func TestAShopAbroadIsMarkedAndItsAlertIsInItsOwnCurrency(t *testing.T) {
	t.Parallel()
	rig.Call[any](t, demo, "PUT /admin/rates/EUR/CHF", api.NewRate{Rate: "2"})
	shop, email := demo.Shop(t, "DE"), newAddress()
	shop.Push("id,title,link,price,shipping,brand\na,Hobelbank,LINK/a,1500.00 EUR,0.00 EUR,Hobel\n")
	s, path := newScript(t, site()), pageOf(t, shop)+"?country=CH"
	page := s.ask("GET "+path, nil)
	assert.Equal(t, []string{"CHF 3,000.00 with free shipping within DE"}, page.texts(t, ".total"))
	assert.Contains(t, page.texts(t, ".offer .tag"), "Shop in DE")
	assert.Equal(t, "EUR", page.find(t, "[name=in]").AttrOr("value", ""))
	assert.Equal(t, "1425", page.find(t, "[name=target_price]").AttrOr("value", ""))
	for _, link := range []string{".brand", ".eyebrow", ".crumbs a"} {
		assert.Contains(t, page.find(t, link).AttrOr("href", ""), "country=CH", link)
	}

	ask := func(currency, language, typed string) answer {
		return s.ask("POST "+path, url.Values{"in": {currency}, "target_price": {typed}, "email": {email}}, "Accept-Language", language)
	}
	assert.Contains(t, ask("CHF", "en", "2000").body, "could never fire")
	for _, typed := range [][2]string{{"de", "1.200"}, {"en", "1,200"}, {"fr", "1 200,00 €"}} {
		assert.Equal(t, http.StatusSeeOther, ask("EUR", typed[0], typed[1]).status, typed)
		assert.Contains(t, strings.Join(s.ask("GET "+path, nil).texts(t, ".notice"), ""), "200", typed)
	}
	alerts := rig.Call[api.AlertPage](t, demo, "GET /alerts?email="+email, nil).Data
	assert.Len(t, alerts, 3)
	for _, a := range alerts {
		assert.Equal(t, "at or below 1200.00 EUR", a.Condition)
	}
}

func TestAnOperatorChangesEachKindOfSource(t *testing.T) {
	t.Parallel()
	shop, s := demo.Shop(t, "US"), newScript(t, site())
	entered := s.ask("POST /sign-in", url.Values{"secret": {demo.Admin().Token}, "next": {"operator/sources?change-api=demo-quay"}})
	assert.Equal(t, "./operator/sources?change-api=demo-quay", entered.header.Get("Location"))
	guard := s.signIn(demo.Admin().Token)
	post := func(of, action, definition string) answer {
		return s.ask("POST /operator/sources", url.Values{"guard": {guard}, "of": {of}, "do": {action}, "id": {shop.ID}, of: {definition}})
	}
	elsewhere := httptest.NewServer(http.NotFoundHandler())
	defer elsewhere.Close()
	for of, definition := range map[string]string{
		"api":  `{"id": %[1]q, "retailer": %[1]q, "partner": {"url": %[2]q, "fields": {"sku": "id", "price": "price"}}}`,
		"shop": `{"retailer": %q, "products": [%q], "terms": {"allow_crawling": true, "basis": "It is ours"}}`,
	} {
		assert.Contains(t, post(of, "save", `{"colour": 1}`).body, "unknown field")
		saved := post(of, "save", fmt.Sprintf(definition, shop.ID, elsewhere.URL+"/p"))
		assert.Equal(t, http.StatusSeeOther, saved.status, saved.texts(t, "[role=alert]"))
		shown := s.ask("GET /operator/sources?change-"+of+"="+shop.ID, nil).find(t, "textarea[name="+of+"]").Text()
		assert.Equal(t, http.StatusSeeOther, post(of, "save", shown).status, shown)
		assert.Equal(t, http.StatusSeeOther, post(of, "pause", "").status)
		assert.Contains(t, s.ask("GET /operator/sources", nil).texts(t, "h3"), shop.ID+" Paused")
		assert.Equal(t, http.StatusSeeOther, post(of, "remove", "").status)
	}
	rig.Call[any](t, demo, "PATCH /retailers/"+shop.ID+"/feeds/nightly", rig.Fields{"fetch": rig.Fields{"url": elsewhere.URL + "/secret.csv"}})
	page := s.ask("GET /operator/sources?api=staged", nil)
	assert.Contains(t, page.texts(t, "h3"), shop.ID+": nightly")
	assert.NotContains(t, page.body, "secret.csv")
	assert.NotContains(t, page.body, "staged")
}
