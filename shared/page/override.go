package page

import (
	"cmp"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"lowtide/shared/money"
	"lowtide/shared/plaintext"
	"lowtide/shared/pricetext"
)

// find returns what a selector matches in a scope. One that is only "@name" means the scope itself.
func (r *reading) find(scope *goquery.Selection, selector Selector) *goquery.Selection {
	css, _ := selector.split()
	if css == "" {
		return scope
	}
	if r.compiled == nil {
		r.compiled = map[string]cascadia.Selector{}
	}
	if r.compiled[css] == nil {
		compiled, err := cascadia.Compile(css)
		if err != nil { // Validate reports it.
			return scope.Slice(0, 0)
		}
		r.compiled[css] = compiled
	}
	return scope.FilterMatcher(r.compiled[css]).AddSelection(scope.FindMatcher(r.compiled[css]))
}

// numberOf returns a node's place in the outline.
func (r *reading) numberOf(node *html.Node) int {
	if r.numbers == nil {
		r.numbers = make(map[*html.Node]int, len(r.elements))
		for at := range r.elements {
			r.numbers[r.elements[at].Node] = at
		}
	}
	return r.numbers[node]
}

// selected returns the first value that a selector finds. Without "@name", read gets it from an element.
func (r *reading) selected(scope *goquery.Selection, selector Selector, read func(at int) string) (value string, forPrograms bool) {
	_, attribute := selector.split()
	nodes := r.find(scope, selector).Nodes
	for _, node := range nodes[:min(len(nodes), maxCandidates)] {
		if attribute != "" {
			value, forPrograms = attributeOf(node, attribute), true
		} else if at := r.numberOf(node); at != 0 {
			if value, forPrograms = read(at), false; value == "" {
				value, forPrograms = cmp.Or(attributeOf(node, "content"), attributeOf(node, "value")), true
			}
		}
		if value != "" {
			break
		}
	}
	return plaintext.Clip(value, maxValueLength), forPrograms
}

// override replaces each field that has a selector, and reports whether any of them found something.
func (r *reading) override(o *Offer, scope *goquery.Selection, fields Fields) (found bool) {
	text := func(selector Selector, read func(int) string, set func(string)) {
		if selector != "" {
			value, _ := r.selected(scope, selector, read)
			found = found || value != ""
			set(value)
		}
	}
	text(fields.Title, r.wording, func(v string) { o.Title = v })
	text(fields.Brand, r.wording, func(v string) { o.Brand = v })
	text(fields.SKU, r.wording, func(v string) { o.SKU, o.SKUInferred = cleanCode(withoutLabel(v)), false })
	text(fields.GTIN, r.wording, func(v string) { o.GTIN = barcode(withoutLabel(v)) })
	text(fields.Image, r.pictureIn, func(v string) { o.ImageURL = v })
	text(fields.Condition, r.wording, func(v string) { o.Condition = conditionIn(lastTerm(v)) })
	text(fields.Availability, r.wording, func(v string) { o.Availability = selectedAvailability(v) })
	if fields.Price != "" {
		var currency money.Currency
		o.Price, currency = r.selectedAmount(scope, fields.Price)
		if o.Currency = cmp.Or(currency, o.Currency); !isPositive(o.Price) {
			o.Price = ""
		}
	}
	if fields.ListPrice != "" {
		o.ListPrice, _ = r.selectedAmount(scope, fields.ListPrice)
	}
	if fields.Shipping != "" {
		o.Shipping, _ = r.selectedAmount(scope, fields.Shipping)
	}
	text(fields.Currency, r.wording, func(v string) { o.Currency, _ = pricetext.Currency(v, r.expected...) })
	return found
}

func withoutLabel(text string) string {
	if facts := factsIn(text, 0); len(facts) > 0 {
		return facts[0].value
	}
	return text
}

// selectedAmount reads an amount, passing over a crossed-out one in the same element.
func (r *reading) selectedAmount(scope *goquery.Selection, selector Selector) (amount, money.Currency) {
	text, forPrograms := r.selected(scope, selector, func(at int) string {
		if m := r.priceWithin(at); m != nil {
			return r.text[m.Start:m.End]
		}
		return r.textOf(at)
	})
	if forPrograms && programNumber.MatchString(text) {
		return r.amountIn(text, ""), ""
	}
	text = strings.ReplaceAll(text, "\n", " ")
	if mention, found := pricetext.Find(text); found {
		return mention.Decimal(r.expected...), r.currencyOf(mention)
	}
	return "", ""
}

func (o *outline) pictureIn(at int) string {
	for _, image := range o.within(at, o.images) {
		if source := imageSource(o.elements[image].Node); source != "" {
			return source
		}
	}
	return ""
}
