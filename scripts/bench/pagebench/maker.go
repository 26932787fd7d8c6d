package pagebench

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"lowtide/shared/page"
)

// maker writes pages with the parts of a real shop's: styles, scripts, a large menu, icons,
// reviews and recommendations around a small part that matters.
type maker struct{ *rand.Rand }

var vocabulary = strings.Fields(`oak linen steel cotton walnut ceramic lamp chair kettle jacket shelf blanket compact classic outdoor
	travel kitchen garden soft sturdy light warm quiet with for and the very well made arrived quickly looks fits good colour größe qualité`)

func (m maker) words(count int) string {
	chosen := make([]string, count)
	for i := range chosen {
		chosen[i] = vocabulary[m.IntN(len(vocabulary))]
	}
	return strings.Join(chosen, " ")
}

func (m maker) price() string { return fmt.Sprintf("%d.%d9", 5+m.IntN(400), m.IntN(10)) }

func (m maker) repeat(least, most int, part func(n int) string) string {
	var parts strings.Builder
	for n := range least + m.IntN(most-least+1) {
		parts.WriteString(part(n))
	}
	return parts.String()
}

const icon = `<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="M12 2l3.1 6.3 6.9 1-5 4.9 1.2 6.8-6.2-3.3-6.2 3.3 1.2-6.8-5-4.9 6.9-1z" fill="currentColor"/></svg>`

func (m maker) frame(title, head, main string) []byte {
	styles := m.repeat(200, 600, func(n int) string {
		return fmt.Sprintf(".block-%d>.part{margin:0 %dpx;color:#%06x;display:flex}\n", n, m.IntN(32), m.IntN(1<<24))
	})
	code := m.repeat(200, 900, func(n int) string {
		return fmt.Sprintf(`function f%d(e,t){return e&&e.dataset["k%d"]?t.push({event:"seen",at:Date.now()}):null}`, n, m.IntN(99))
	})
	menu := m.repeat(100, 400, func(n int) string {
		return fmt.Sprintf("<li class=\"menu__item menu__item--level-%d\" id=\"menu-%d\">\n  <a class=\"menu__link\" href=\"/c/%d\" data-track=\"menu\"><span>%s</span></a>\n</li>\n", n%3, n, n, m.words(2))
	})
	return fmt.Appendf(nil, `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>%s | Example Shop</title><style>%s</style>%s</head>
<body><header class="site-header"><p>Free delivery over $50</p><nav><ul>%s</ul></nav><a class="minicart" href="/cart">%s $0.00</a></header>
<main><h1 class="page-title">%[1]s</h1>%[6]s</main><footer><p>%s</p></footer><script>%s</script></body></html>`,
		title, styles, head, menu, icon, main, m.words(80), code)
}

func (m maker) card(n int) string {
	return fmt.Sprintf(`<li class="grid__item product-card" data-product-id="%d">
  <div class="product-card__media"><a href="/products/%[1]d"><img src="/img/%[1]d.jpg" srcset="/img/%[1]d-360.jpg 360w, /img/%[1]d-720.jpg 720w" alt="%[2]s" width="360" height="360" loading="lazy"></a></div>
  <div class="product-card__body"><h3 class="product-card__title"><a href="/products/%[1]d">%[2]s</a></h3>
    <div class="rating">%s<span class="rating__count">(%d)</span></div>
    <div class="price"><s class="price__old">$499.00</s> <span class="price__current">$%s</span></div>
    <button class="button button--small" type="button">Add to cart</button></div>
</li>`, 10_000+n, m.words(4), strings.Repeat(icon, 5), m.IntN(300), m.price())
}

func (m maker) productPage() sample {
	title, price := m.words(5), m.price()
	state := m.repeat(10, 60, func(n int) string {
		return fmt.Sprintf(`{"id":%d,"title":%q,"url":"/products/%[1]d","price":%[3]s,"tags":["new","home"],"summary":%q},`, n, m.words(3), m.price(), m.words(25))
	})
	head := `<script>window.state={"suggested":[` + state + `null]}</script>`
	if m.IntN(4) > 0 {
		head += fmt.Sprintf(`<script type="application/ld+json">{"@type":"Product","name":%q,"sku":"A-1","description":%q,"offers":{"price":%q,"priceCurrency":"USD"}}</script>`, title, m.words(60), price)
	}
	specifications := m.repeat(8, 30, func(int) string { return fmt.Sprintf("<tr><th>%s</th><td>%d cm</td></tr>", m.words(1), m.IntN(200)) })
	reviews := m.repeat(5, 30, func(int) string {
		return fmt.Sprintf(`<article class="review">%s<h4>%s</h4><time>%d May 2026</time><p>%s</p></article>`, strings.Repeat(icon, 5), m.words(3), 1+m.IntN(28), m.words(50))
	})
	main := fmt.Sprintf(`<div class="price"><del>$499.00</del> <ins>$%s</ins></div><p>or 4 payments of $%s</p><p>SKU: A-1</p><p class="stock">In stock</p>
<button class="add-to-cart">Add to cart</button><p>%s</p><table>%s</table><section class="reviews">%s</section><ul class="related">%s</ul>`,
		price, m.price(), m.words(200), specifications, reviews, m.repeat(4, 24, m.card))
	return sample{m.frame(title, head, main), func(p *page.Page) error {
		if offers := p.Offers(page.Options{}); len(offers) != 1 || offers[0].Price != price || offers[0].SKU != "A-1" {
			return fmt.Errorf("read %+v, not A-1 at %s", offers, price)
		}
		return nil
	}}
}

func (m maker) categoryPage() sample {
	count := 24 * (1 + m.IntN(3))
	main := `<ul class="grid">` + m.repeat(count, count, m.card) + `</ul><div class="pagination"><a href="?page=2">Next</a></div>`
	return sample{m.frame(m.words(2), "", main), func(p *page.Page) error {
		if found := p.Category(page.Options{}); len(found.Items) != count || found.Next == "" {
			return fmt.Errorf("read %d of %d items, and the next page %q", len(found.Items), count, found.Next)
		}
		return nil
	}}
}
