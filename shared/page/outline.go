package page

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"lowtide/shared/plaintext"
)

// outline is a page flattened in one pass, so that nothing else needs to walk its tree. Elements are
// numbered in document order, and each one's text is a slice of the page's.
type outline struct {
	elements []element
	// text is what a visitor could read, a line for each block, with digits and marks in ASCII.
	text string
	runs []run

	links, images, headings, buttons, scripts []int
	// mains are the h1 and main elements.
	mains []int
	// coded are the elements whose name or attributes may hold a product's code.
	coded []int
	// annotated are the elements with microdata or RDFa.
	annotated []int
	// payloads are attributes that hold JSON.
	payloads []payload
	// metas has the first meta tag or link of each name, in lower case.
	metas                 map[string]string
	title, language, base string
}

type element struct {
	*html.Node
	// parent is 0, the document, for itself too; end is the first element that is not a descendant.
	parent, end int32
	from, to    int32
	// own comes from the element's tag and attributes.
	own cue
	// priceReach is how many more levels count as being inside an element named as a price.
	priceReach int8
	hidden     bool
}

const priceLevels = 4

// run says whose text starts at an offset.
type run struct{ from, element int32 }

type payload struct {
	element    int
	name, text string
}

func (e *element) attribute(name string) string { return attributeOf(e.Node, name) }

func attributeOf(node *html.Node, name string) string {
	for _, a := range node.Attr {
		if a.Key == name {
			return strings.TrimSpace(a.Val)
		}
	}
	return ""
}

func (o *outline) parent(at int) int { return int(o.elements[at].parent) }

func (o *outline) contains(outer, inner int) bool {
	return outer <= inner && inner < int(o.elements[outer].end)
}

// within returns the part of an ordered list of elements that is an element or its descendants.
func (o *outline) within(outer int, list []int) []int {
	from, _ := slices.BinarySearch(list, outer)
	to, _ := slices.BinarySearch(list, int(o.elements[outer].end))
	return list[from:to]
}

func (o *outline) textOf(at int) string {
	return strings.TrimSpace(o.text[o.elements[at].from:o.elements[at].to])
}

// elementAt returns the innermost element around an offset in the text.
func (o *outline) elementAt(offset int) int { return int(o.runAt(offset).element) }

func (o *outline) runAt(offset int) run { return o.runs[max(o.runsUpTo(offset)-1, 0)] }

// nextRun returns where the run after an offset starts, or the end of the text.
func (o *outline) nextRun(offset int) int {
	if next := o.runsUpTo(offset); next < len(o.runs) {
		return int(o.runs[next].from)
	}
	return len(o.text)
}

func (o *outline) runsUpTo(offset int) int {
	count, _ := slices.BinarySearchFunc(o.runs, offset+1, func(r run, offset int) int { return cmp.Compare(int(r.from), offset) })
	return count
}

// region gathers the cues of an element and its ancestors, short of the first that holds the anchor.
// That one wraps the product too, so its name says nothing about this element in particular.
func (o *outline) region(at, anchor int) (cues cue) {
	for ; at != 0 && !o.contains(at, anchor); at = o.parent(at) {
		if e := &o.elements[at]; anchor != 0 || int(e.to-e.from) < len(o.text)*3/4 {
			cues |= e.own
		}
	}
	return cues
}

// longestWording bounds the text that is taken from one element, in bytes.
const longestWording = 1000

// wording is an element's text as it was written, on one line and without its hidden parts.
func (o *outline) wording(at int) string {
	var text strings.Builder
	budget := longestWording
	var gather func(node *html.Node)
	gather = func(node *html.Node) {
		for child := node.FirstChild; child != nil && budget > 0; child = child.NextSibling {
			budget--
			if child.Type == html.TextNode {
				text.WriteString(plaintext.Clip(child.Data, 4*longestWording))
			} else if layoutOf(child.DataAtom) != unseen && !isHidden(child) {
				if layoutOf(child.DataAtom) != inline {
					text.WriteByte(' ')
				}
				gather(child)
			}
		}
	}
	gather(o.elements[at].Node)
	return plaintext.Clip(oneLine(text.String()), longestWording)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

type layout int

const (
	inline layout = iota
	cell
	block
	unseen
)

func layoutOf(tag atom.Atom) layout {
	switch tag {
	case atom.Script, atom.Style, atom.Noscript, atom.Template, atom.Svg, atom.Iframe, atom.Textarea, atom.Title, atom.Noframes:
		return unseen
	case atom.Td, atom.Th, atom.Dd, atom.Label, atom.Del, atom.S, atom.Strike, atom.Ins:
		return cell
	case atom.Div, atom.P, atom.Li, atom.Tr, atom.Dt, atom.Br, atom.Hr, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6,
		atom.Ul, atom.Ol, atom.Dl, atom.Table, atom.Section, atom.Article, atom.Header, atom.Footer, atom.Nav, atom.Aside, atom.Main,
		atom.Form, atom.Button, atom.Option, atom.Select, atom.Figure, atom.Figcaption, atom.Blockquote, atom.Pre, atom.Summary:
		return block
	}
	return inline
}
