package page_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/charmap"
	"pgregory.net/rapid"

	"lowtide/shared/offer"
	"lowtide/shared/page"
)

func TestPagesPastALimitAreRefused(t *testing.T) {
	for name, c := range map[string]struct {
		html string
		want error
	}{
		"size":            {strings.Repeat(" ", page.MaxBytes+1), page.ErrTooLarge},
		"depth":           {strings.Repeat("<div>", 600), page.ErrTooComplex},
		"tags":            {strings.Repeat("<br>", 300_001), page.ErrTooComplex},
		"reopened format": {"<p>" + cards(400, `<b id="§">`) + strings.Repeat("<p>x", 50_000), page.ErrTooComplex},
	} {
		_, err := page.Parse([]byte(c.html), "", address)
		assert.ErrorIs(t, err, c.want, name)
	}
	_, err := page.Parse(nil, "", "shop.example/lamp")
	assert.ErrorContains(t, err, "not an http or https address")
}

func TestRunawayDataDoesNotHideThePrice(t *testing.T) {
	for _, data := range []string{
		jsonLD(strings.Repeat(`{"offers":[`, 100_000)),
		jsonLD(`{"@id":"a","@type":"Product","offers":{"@id":"a"},"hasVariant":{"@id":"a"}}`),
		`<script>price` + strings.Repeat(`"/*'`, 100_000) + `</script>`,
	} {
		assert.Equal(t, "49", mainOffer(t, shop(data, price)).Price)
	}
}

func TestTheDeclaredEncodingIsUsed(t *testing.T) {
	html, err := charmap.Windows1251.NewEncoder().String(`<h1>Лампа</h1><p>490 руб.</p>`)
	require.NoError(t, err)
	for contentType, head := range map[string]string{"text/html; charset=windows-1251": "", "text/html": `<meta charset="windows-1251">`} {
		parsed, err := page.Parse([]byte(head+html), contentType, address)
		require.NoError(t, err)
		assert.Equal(t, []string{"Лампа 490"}, each(parsed.Offers(page.Options{}), func(o page.Offer) string { return o.Title + " " + o.Price }))
	}
}

func FuzzPage(f *testing.F) {
	for _, seed := range []string{
		"", shop(lampAt("1.049"), `<p class=price><s>60 €</s>49<sup>€95</sup> -18%<dl><dt>SKU<dd>A-1</dl>`), shopify + `<h1>Walnut Desk Lamp</h1>`,
		listPage(cards(2, productCard) + `<a rel=next href=?p=2>`), `<p itemscope itemtype=Product><b itemprop=offers itemscope><i itemprop=price>5,-`,
		`<script>x={"optionPrices":{"1":{price:'5'}},sku:{"1":"a\x41"}}</script>`, `<title>$5</title><b class=price>1<b>,</b>50</b>:- 2 - 3 kr`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, html string) { requireSoundOffers(t, html) })
}

func TestAnyJumbleOfAPagesPartsGivesSoundOffers(t *testing.T) {
	parts := strings.Split(`<h1>|</h1>|<p class=price>|</p>|<div>|</div>|<li>|<a href=/1>|<a href=/2>|</a>|<img src=i>|<sup>|</sup>|<s>|</s>|<b class=old>|</b>|`+
		`<title>|</title>|<main>|<i hidden>|</i>|<button>|<i itemprop=price>|<div itemscope itemtype=Product>|<script type=application/ld+json>|<script>|</script>|`+
		`{|}|[|]|"|:|,|.|-|%| |€|$|kr|円|0|1|99|1.000|12,50|"price":|"offers":|"variants":|"name":"Lamp"|"optionPrices":|Lamp|SKU|Brand|was|Sold out|Next|\`, "|")
	rapid.Check(t, func(t *rapid.T) {
		requireSoundOffers(t, strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 10, 80).Draw(t, "parts"), ""))
	})
}

func requireSoundOffers(t require.TestingT, html string) {
	parsed, err := page.Parse([]byte(html), "text/html; charset=utf-8", address)
	if err != nil {
		return
	}
	parsed.Blocked()
	parsed.NeedsScripts()
	selectors := page.Selectors{Product: page.Fields{Price: "p", SKU: "b"}, Category: page.CategorySelectors{Item: "li, p"}}
	for _, options := range []page.Options{{}, {Country: "JP", Selectors: selectors}} {
		for _, o := range append(parsed.Offers(options), parsed.Category(options).Items...) {
			require.True(t, offer.IsWebAddress(o.URL), o.URL)
			require.NotEqual(t, "0", o.Price)
			require.Regexp(t, `^(|(0|[1-9]\d*)(\.\d*[1-9])?)$`, o.Price)
			require.LessOrEqual(t, len(o.SKU), offer.MaxSKULength)
			require.Equal(t, o.Price == "", o.Preview().Price == nil)
		}
	}
}
