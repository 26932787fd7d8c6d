package page

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"lowtide/shared/plaintext"
)

// walker builds an outline.
type walker struct {
	*outline
	typesetter
	// named remembers what each class list meant, as a page repeats them.
	named map[string]cue
}

func outlineOf(root *html.Node, tags int) *outline {
	w := walker{outline: &outline{metas: map[string]string{}, elements: make([]element, 0, tags+4)}, named: map[string]cue{}}
	w.elements = append(w.elements, element{Node: root})
	w.visitChildren(0)
	w.text = string(w.page)
	return w.outline
}

func (w *walker) visitChildren(at int) {
	for child := w.elements[at].FirstChild; child != nil; child = child.NextSibling {
		switch child.Type {
		case html.ElementNode:
			w.visit(child, at)
		case html.TextNode:
			e := &w.elements[at]
			if from, wrote := w.write(child.Data, e.priceReach > 0, (e.own | w.elements[e.parent].own).has(cents)); wrote {
				w.runs = append(w.runs, run{int32(from), int32(at)})
			}
		}
	}
	w.elements[at].end, w.elements[at].to = int32(len(w.elements)), int32(len(w.page))
}

func (w *walker) visit(node *html.Node, parent int) {
	node.Attr = node.Attr[:min(len(node.Attr), maxAttributes)]
	at, offset := len(w.elements), int32(len(w.page))
	own := cuesOfTag(node.DataAtom) | w.readAttributes(node, at)
	e := element{Node: node, parent: int32(parent), end: int32(at + 1), from: offset, to: offset, own: own}
	e.hidden = own.has(hidden) || w.elements[parent].hidden
	if e.priceReach = max(w.elements[parent].priceReach-1, 0); own.has(priced) {
		e.priceReach = priceLevels
	}
	w.elements = append(w.elements, e)
	w.file(&e, at)
	flow := layoutOf(node.DataAtom)
	if flow == inline && own.has(former) && !own.has(cents) && w.elements[parent].priceReach > 0 && !w.elements[parent].own.has(former) {
		flow = cell // What follows an old price is not its cents.
	}
	if flow != unseen {
		w.separate(flow)
		w.visitChildren(at)
		w.separate(flow)
	}
}

func cuesOfTag(tag atom.Atom) cue {
	switch tag {
	case atom.Del, atom.S, atom.Strike:
		return former | struck
	case atom.Ins:
		return current
	case atom.Sup:
		return cents
	case atom.Nav, atom.Footer, atom.Header, atom.Dialog:
		return furniture
	case atom.Select:
		return choice
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5:
		return titled
	}
	return 0
}

func (w *walker) readAttributes(node *html.Node, at int) (own cue) {
	annotated, coded := false, false
	for _, a := range node.Attr {
		switch a.Key {
		case "itemprop", "property":
			annotated = true
			own |= w.cuesOfName(a.Val) & (priced | titled)
		case "itemscope", "typeof":
			annotated = true
		case "class", "id", "data-testid", "data-test", "data-test-id", "data-qa", "data-hook", "data-auto", "data-automation-id", "data-price-type":
			own |= w.cuesOfName(a.Val)
		case "style", "hidden":
			own |= cuesOfStyle(a)
		case "disabled":
			own |= disabled
		case "data-a-strike":
			own |= former | struck
		default:
			if strings.HasPrefix(a.Key, "data-") || strings.HasPrefix(a.Key, ":") {
				coded = coded || w.cuesOfName(a.Key).has(skuLabel|idLabel)
				w.keepPayload(a, at)
			}
		}
	}
	if annotated {
		w.annotated = append(w.annotated, at)
	}
	if coded || own.has(skuLabel|idLabel) || node.DataAtom == atom.Input {
		w.coded = append(w.coded, at)
	}
	return own
}

func (w *walker) keepPayload(a html.Attribute, at int) {
	if a.Val != "" && (a.Val[0] == '{' || a.Val[0] == '[') && speaksOfPrices(a.Val) {
		w.payloads = append(w.payloads, payload{at, a.Key, a.Val})
	}
}

func (w *walker) cuesOfName(name string) cue {
	cues, known := w.named[name]
	if !known {
		if cues = names.in(name); hides(name) {
			cues |= hidden
		}
		if cues.has(pane) && !cues.has(productish|priced) {
			cues |= furniture
		}
		w.named[name] = cues
	}
	return cues
}

// hides is false of "hidden md:block" and "d-none d-md-flex", which show on a wide screen.
func hides(classes string) bool {
	for class := range strings.FieldsSeq(classes) {
		if hidingClasses[class] {
			return !strings.Contains(classes, ":") && strings.Count(" "+classes, " d-") < 2
		}
	}
	return false
}

func cuesOfStyle(a html.Attribute) cue {
	switch {
	case a.Key == "hidden":
		return hidden
	case a.Key != "style":
		return 0
	case strings.Contains(a.Val, "line-through"):
		return former | struck
	}
	for _, rule := range [...]string{"display:none", "display: none", "visibility:hidden", "visibility: hidden"} {
		if strings.Contains(a.Val, rule) {
			return hidden
		}
	}
	return 0
}

func isHidden(node *html.Node) bool {
	for _, a := range node.Attr {
		if cuesOfStyle(a) == hidden || a.Key == "class" && hides(a.Val) {
			return true
		}
	}
	return false
}

// file puts an element on the lists that later steps go through.
func (w *walker) file(e *element, at int) {
	if e.own.has(titled) {
		w.headings = append(w.headings, at)
	}
	if e.own.has(buy) || e.DataAtom == atom.Button || e.DataAtom == atom.Input && e.attribute("type") == "submit" {
		w.buttons = append(w.buttons, at)
	}
	switch e.DataAtom {
	case atom.A:
		if href := e.attribute("href"); href != "" && !isInPage(href) {
			w.links = append(w.links, at)
			w.elements[at].own |= linked
		}
	case atom.H1, atom.Main:
		w.mains = append(w.mains, at)
	case atom.Img:
		w.images = append(w.images, at)
	case atom.Script, atom.Iframe:
		w.scripts = append(w.scripts, at)
	case atom.Meta:
		w.keepMeta(cmp.Or(e.attribute("property"), e.attribute("name")), e.attribute("content"))
	case atom.Link:
		w.keepMeta(e.attribute("rel"), e.attribute("href"))
	case atom.Title:
		w.title = cmp.Or(w.title, oneLine(plaintext.Clip(sourceOf(e.Node), longestWording)))
	case atom.Html:
		w.language = e.attribute("lang")
	case atom.Base:
		w.base = cmp.Or(w.base, e.attribute("href"))
	}
}

func isInPage(href string) bool {
	return href[0] == '#' && !strings.HasPrefix(href, "#/") && !strings.HasPrefix(href, "#!/") || strings.HasPrefix(href, "javascript:")
}

func (w *walker) keepMeta(name, content string) {
	if name = strings.ToLower(name); w.metas[name] == "" {
		w.metas[name] = content
	}
}

// sourceOf returns the content of an element that holds raw text, as a script does.
func sourceOf(node *html.Node) string {
	if node.FirstChild == nil {
		return ""
	}
	return node.FirstChild.Data
}
