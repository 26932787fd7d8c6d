package page

import (
	"cmp"
	"html"
	"strings"

	"golang.org/x/net/html/atom"

	"lowtide/shared/plaintext"
)

// embedded is the data that a page carries for programs.
type embedded struct {
	// markup is published for search engines: JSON-LD, microdata and RDFa.
	markup []*thing
	// state is what the page's own scripts work from.
	state []*thing
	// defined has the things of the markup that others can refer to by "@id".
	defined map[string]*thing
	shopify bool
}

func (o *outline) embedded() embedded {
	data, room := embedded{defined: map[string]*thing{}}, maxThings
	var state []string
	for _, at := range o.scripts {
		script := &o.elements[at]
		source, kind := sourceOf(script.Node), strings.ToLower(script.attribute("type"))
		data.shopify = data.shopify || strings.Contains(script.attribute("src"), "shopify") ||
			strings.Contains(source[:min(len(source), 200)], "Shopify") || kind == "application/json" && strings.Contains(source, `"compare_at_price"`)
		if strings.Contains(kind, "ld+json") {
			if !strings.Contains(source, `"`) {
				source = html.UnescapeString(source)
			}
			data.markup = append(data.markup, scan(source, "", true, &room))
		} else if script.DataAtom == atom.Script && speaksOfPrices(source) && !strings.Contains(kind, "template") && !strings.Contains(kind, "html") {
			state = append(state, source)
		}
	}
	data.markup = append(data.markup, o.microdata())
	for _, p := range o.payloads {
		found := scan(p.text, p.name, false, &room)
		found.element = p.element
		data.state = append(data.state, found)
	}
	for _, source := range state {
		data.state = append(data.state, scan(source, "", false, &room))
	}
	for _, root := range data.markup {
		root.walk(func(t *thing) bool {
			if id := t.get(keyReference); id != "" && (data.defined[id] == nil || len(data.defined[id].parts) < len(t.parts)) {
				data.defined[id] = t
			}
			return true
		})
	}
	return data
}

// resolve follows a reference to a thing that is defined elsewhere in the markup. It stops once
// references have made the page's data many times its size.
func (r *reading) resolve(t *thing) *thing {
	if t == nil || len(t.parts) > 2 || r.resolved > maxThings {
		return t
	}
	target := cmp.Or(r.data.defined[t.get(keyReference)], t)
	target.walk(func(inner *thing) bool {
		r.resolved += len(inner.parts)
		return true
	})
	return target
}

// microdata reads microdata and RDFa. Properties outside any scope become parts of the root.
func (o *outline) microdata() *thing {
	open := []*thing{{}}
	for _, at := range o.annotated {
		for !o.contains(open[len(open)-1].element, at) {
			open = open[:len(open)-1]
		}
		e, owner := &o.elements[at], open[len(open)-1]
		property := cmp.Or(e.attribute("itemprop"), e.attribute("property"))
		if strings.HasPrefix(property, "og:") || strings.HasPrefix(property, "product:") {
			continue
		}
		if kind := cmp.Or(e.attribute("itemtype"), e.attribute("typeof")); kind != "" || hasAttribute(e, "itemscope") {
			scope := &thing{key: keyOf(property), element: at, parts: []*thing{{key: keyType, text: kind}}}
			owner.parts, open = append(owner.parts, scope), append(open, scope)
			continue
		}
		for name := range strings.FieldsSeq(plaintext.Clip(property, 100)) {
			if k := keyOf(name); k != keyOther {
				owner.parts = append(owner.parts, &thing{key: k, name: name, text: o.propertyValue(at, k), element: at})
			}
		}
	}
	return open[0]
}

func hasAttribute(e *element, name string) bool {
	for _, a := range e.Attr {
		if a.Key == name {
			return true
		}
	}
	return false
}

func (o *outline) propertyValue(at int, k key) string {
	e := &o.elements[at]
	if content := cmp.Or(e.attribute("content"), e.attribute("value")); content != "" {
		return plaintext.Clip(content, maxValueLength)
	}
	if k == keyURL || k == keyImage || k == keyAvailability || k == keyCondition {
		if link := cmp.Or(e.attribute("href"), e.attribute("resource"), imageSource(e.Node)); link != "" {
			return link
		}
	}
	return oneLine(plaintext.Clip(o.textOf(at), longestWording))
}
