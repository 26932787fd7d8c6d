package page_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"lowtide/shared/money"
	"lowtide/shared/page"
)

func TestAnAmountSplitOverElementsIsReadWhole(t *testing.T) {
	for body, want := range map[string]string{
		`<p>$<span>49</span><sup>95</sup></p>`:                                                            "49.95",
		`<p class="price"><sup>$</sup>1,049 <sup>95</sup></p>`:                                            "1049.95",
		`<p class="price">1.049<sup>95</sup> Lei</p>`:                                                     "1049.95",
		`<p class="price"><b>49</b><span>,95</span> <i>zł</i></p>`:                                        "49.95",
		`<p class="price"><b>49</b> <span>,</span> <span>95</span> €</p>`:                                 "49.95",
		`<p class="price">49<sup>€95</sup></p>`:                                                           "49.95",
		`<p class="price">49 € <sup>95</sup></p>`:                                                         "49.95",
		`<p class="price">49€95</p>`:                                                                      "49.95",
		`<div class="price"><div>49</div><div class="cents">95</div><div>€</div></div>`:                   "49.95",
		`<div class="price"><div>€</div><div>49,-</div></div>`:                                            "49",
		`<p class="price"><span>12</span> <span>490</span>&nbsp;₽</p>`:                                    "12490",
		`<p class="price"><span>$49.95</span><span aria-hidden="true">$<b>49<i>.</i></b><b>95</b></span>`: "49.95",
		`<p>Qty <span>2</span> <span>199 €</span></p>`:                                                    "199",
		`<p>価格：４，９８０円（税込）</p>`:                                                                            "4980",
		`<p class="price"><i class="icon-rupee"></i>1,24,999</p>`:                                         "124999",
	} {
		assert.Equal(t, want, mainOffer(t, shop("", body)).Price, body)
	}
}

func TestThePriceIsToldFromOtherAmounts(t *testing.T) {
	for _, body := range []string{
		`<p class="price"><del>$60.00</del> <ins>$49.00</ins></p>`,
		`<p><span style="text-decoration: line-through">$60</span> $49</p>`,
		`<p class="old-price">$60.00</p><p class="special-price">$49.00</p>`,
		`<div class="price price--with-compare"><span class="x1">$60.00</span><span class="x2">$49.00</span></div>`,
		`<p>Was $60.00 Now $49.00 Save $11.00</p>`,
		`<p>$49.00 RRP $60.00</p>`,
		`<table><tr><td>List Price:</td><td class="price">$60</td></tr><tr><td>Price:</td><td>$49</td></tr><tr><td>You save:</td><td class="price">$11</td></tr></table>`,
		`<p class="price">4 payments of $12.25</p><p class="price">$49.00</p>`,
		`<p class="price">$4.08/month</p><p>$49</p>`,
		`<p class="price">ou 10x de R$ 4,90 sem juros</p><p class="price">R$ 49,00</p>`,
		`<p class="price">98,00 € / kg</p><p class="price">49,00 €</p>`,
		`<p class="price">49,00 € <small>(1 l = 9,80 €)</small></p>`,
		`<p class="price">£40.83 ex VAT</p><p class="price">£49.00 inc VAT</p>`,
		`<p class="price">49,00 €</p><p class="price">Ex Tax: 40,83 €</p>`,
		`<p class="price">40,83 € HT 49,00 € TTC</p>`,
		`<p>Versandkostenfrei ab 29 €</p><p class="preis">statt 60,00 € nur 49,00 €</p>`,
		`<p class="prix">49,00 € <small>dont 0,50 € d'éco-participation</small></p>`,
		`<p class="cena">49,00 zł</p><p class="cena">Najniższa cena z 30 dni: 45,00 zł</p>`,
		`<p>Старая цена: 60 ₽</p><p>Цена: 49 ₽</p><p>Экономия 11 ₽</p>`,
		`<p>Liste fiyatı 60,00 TL</p><p class="fiyat">49,00 TL</p><p>3 taksit 16,33 TL</p>`,
		`<p>原價 NT$60</p><p>特價 NT$49</p>`,
		`<p class="price">-$11.00</p><p class="price">$49.00</p>`,
		`<p class="price">$49.00</p><p class="price">Member price $44.00</p>`,
		`<p class="price" style="display:none">$20.00</p><p class="price hidden md:block">$49.00</p>`,
		`<p class="price">$49.00 - $79.00</p>`,
		`<p class="price"><span class="old">60</span><span>49</span> €</p>`,
		`<div class="price-and-rating"><span>5</span> <p>$49.00</p></div>`,
		`<p>Free shipping <b>$49.00</b></p>`,
		`<button class="price">Add to cart - $49.00</button>`,
		`<select><option>Bulb (+$5.00)</option></select><p>$49.00</p>`,
		`<div class="related"><p class="price">$15.00</p></div><p class="price">$49.00</p>`,
	} {
		assert.Equal(t, "49", mainOffer(t, shop("", body)).Price, body)
	}
}

func TestMarkupIsWeighedAgainstThePage(t *testing.T) {
	for _, c := range []struct{ name, marked, body, want string }{
		{"it holds the price before a discount", "60.00", `<p class="price"><s>$60.00</s> $49.00</p>`, "49"},
		{"only a percentage shows the discount", "60.00", `<p class="price"><span>$60.00</span> <span>$48.00</span> -20%</p>`, "48"},
		{"it is out of date", "55.00", `<p class="price">$49.00</p>`, "49"},
		{"it is in cents", "4900", `<p class="price">$49.00</p>`, "49"},
		{"a script has yet to show the price", "49.00", `<p class="price"></p>`, "49"},
		{"it picks one of two", "49.00", `<p class="price">$19.00</p><p>Choose a size and a finish, then tell us where it should go.</p><p class="price">$49.00</p>`, "49"},
		{"the list price is the only one", "49.00", `<p>List price: $49.00</p>`, "49"},
		{"the thing is sold by the metre", "49.00", `<p class="price">$49.00 / m²</p>`, "49"},
		{"it groups thousands with a dot", "1.049", `<p class="price">1.049 €</p>`, "1049"},
		{"it has three decimal places", "49.900", ``, "49.9"},
		{"it was not rounded", "48.995833", ``, "49"},
		{"it is written for people", "$1,049.00", ``, "1049"},
		{"it is zero", "0.00", ``, ""},
	} {
		assert.Equal(t, c.want, mainOffer(t, shop(lampAt(c.marked), c.body)).Price, c.name)
	}
}

func TestNoPriceIsBetterThanAGuess(t *testing.T) {
	for _, body := range []string{
		``, `<p>Sold out</p>`, `<p class="price"><del>$60.00</del></p>`, `<p class="price">From $4.08 per month</p>`,
		`<p>Shipping: $5.99</p>`, `<p class="price">$0.00</p>`, `<p>Range: 10 KM</p>`, `<p class="price">Call 555 0100</p>`,
	} {
		assert.Empty(t, mainOffer(t, shop("", body)).Price, body)
	}
	assert.Empty(t, offersOf(t, `<h1>Win a $500 voucher</h1><p>Enter by Friday.</p>`))
}

func TestListPriceAndShipping(t *testing.T) {
	found := mainOffer(t, shop("", `<p class="price"><s>$60.00</s> $49.00 + $4.50 shipping</p>`))
	assert.Equal(t, []string{"49", "60", "4.5"}, []string{found.Price, found.ListPrice, found.Shipping})
	assert.Empty(t, mainOffer(t, shop("", `<p class="price">$49.00</p><p>Free shipping over $75</p>`)).Shipping)
}

func TestCurrency(t *testing.T) {
	for _, c := range []struct {
		price, from string
		options     page.Options
		want        money.Currency
	}{
		{"$49", address, page.Options{}, "USD"},
		{"$49", address, page.Options{Country: "ca"}, "CAD"},
		{"$49", "https://shop.example.au/lamp", page.Options{}, "AUD"},
		{"49 kr", address, page.Options{}, ""},
		{"49 kr", "https://example.no/lamp", page.Options{}, "NOK"},
		{"49 €", address, page.Options{Country: "US"}, "EUR"},
		{"49", "https://example.de/lamp", page.Options{}, ""},
		{"49", address, page.Options{Currencies: []money.Currency{"CHF"}}, "CHF"},
	} {
		offers := parse(t, `<h1>Lamp</h1><p class="price">`+c.price+`</p>`, c.from).Offers(c.options)
		assert.Equal(t, []string{"49 " + string(c.want)}, each(offers, func(o page.Offer) string { return o.Price + " " + string(o.Currency) }), c)
	}
	assert.EqualValues(t, "GBP", mainOffer(t, shop(lampAt("49"), `<p class="price">£39.00</p>`)).Currency, "the shown price has its own")
}
