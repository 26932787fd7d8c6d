package decode

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"golang.org/x/net/html"
)

const googleNamespace = "base.google.com/ns/1.0"

var (
	productElements = wordSet("item entry shopitem offer product prod article artikel produkt produit listing record row")
	// formatting is the HTML that shops leave unescaped, and often unclosed, in a description.
	formatting = wordSet("p br hr b i u a em strong span div font ul ol li img table tbody thead tr td th h1 h2 h3 h4 h5 h6 sup sub")
)

// xmlReader takes the first element with a product's name for the one that every product is in.
type xmlReader struct {
	*markup
	tree   *Tree
	record Record
	root   *place
	// outer holds the open elements around the products, inner those within the current one.
	outer   []string
	inner   []element
	text    []byte
	scratch []byte

	product      string
	googlePrefix []byte
	category     string
}

type element struct {
	*place
	// textAt and cellsAt are where its text and its cells start.
	textAt, cellsAt int
	hasChildren     bool
	ignored         bool
}

func newXMLReader(text io.Reader, tree *Tree) *xmlReader {
	return &xmlReader{markup: newMarkup(text), tree: tree, root: newRoot()}
}

func (x *xmlReader) Next() (*Record, error) {
	for {
		kind, err := x.next()
		switch {
		case errors.Is(err, io.EOF) && (len(x.outer) > 0 || x.product == "" && x.tree.Elements == nil):
			return nil, CutShort("before its closing XML tag")
		case err != nil:
			return nil, err
		case kind == html.TextToken:
			x.text = x.appendText(x.text[:0])
		case kind == html.EndTagToken:
			x.closeOuter()
		case x.startsProduct():
			return &x.record, x.readProduct()
		case len(x.outer) == MaxDepth:
			return nil, tooDeep()
		default:
			x.openOuter()
		}
	}
}

func (x *xmlReader) startsProduct() bool {
	if x.product == "" && len(x.outer) > 0 && productElements[string(localName(x.name))] {
		x.product = string(x.name)
		x.tree.Elements = append(slices.Clone(x.outer), string(localName(x.name)))
	}
	return string(x.name) == x.product
}

func (x *xmlReader) openOuter() {
	x.outer, x.text = append(x.outer, string(localName(x.name))), x.text[:0]
	for name, value := range x.attributes() {
		switch prefix, declares := bytes.CutPrefix(name, []byte("xmlns:")); {
		case declares && bytes.HasSuffix(value, []byte(googleNamespace)):
			x.googlePrefix = append(slices.Clone(prefix), ':')
		case string(name) == "currency":
			x.tree.Currency = validText(value)
		case string(name) == "id":
			x.category = validText(value)
		}
	}
}

func (x *xmlReader) closeOuter() {
	const mostCategories, longestCategory = 50_000, 300
	name, text := string(localName(x.name)), bytes.TrimSpace(x.text)
	if name == "currency" && len(text) > 0 {
		x.tree.Currency = validText(text)
	}
	if name == "category" && len(x.tree.Categories) < mostCategories && len(text)+len(x.category) < longestCategory {
		x.tree.Categories[x.category] = validText(text)
	}
	for at, open := range slices.Backward(x.outer) {
		if open == name {
			x.outer = x.outer[:at]
			break
		}
	}
	if len(x.outer) == 0 && x.tree.Elements == nil {
		x.tree.Elements = []string{name}
	}
}

func (x *xmlReader) readProduct() error {
	x.record.clear()
	x.record.Number++
	x.inner, x.text = x.inner[:0], x.text[:0]
	if x.tree.Currency != "" {
		x.record.add(fileCurrency, x.tree.Currency)
	}
	x.addAttributes(x.root)
	for limit := x.offset + MaxRecordBytes; x.offset <= limit && len(x.record.Cells) <= MaxColumns; {
		kind, err := x.next()
		switch {
		case errors.Is(err, io.EOF):
			return CutShort("in the middle of a product")
		case err != nil:
			return err
		case kind == html.TextToken:
			x.text = x.appendText(x.text)
		case len(x.inner) > 0 && len(x.name) <= len("strong") && formatting[string(x.name)]:
			x.text = append(x.text, ' ')
		case kind == html.StartTagToken:
			err = x.openInner()
		case len(x.inner) == 0 && string(x.name) == x.product:
			return nil
		default:
			err = x.closeInner()
		}
		if err != nil {
			return err
		}
	}
	return recordTooLong(x.record.Number)
}

// innerName is the current tag's name with Google's prefix as "g:", and without the product's own.
func (x *xmlReader) innerName() []byte {
	local := localName(x.name)
	prefix := x.name[:len(x.name)-len(local)]
	switch {
	case len(prefix) == 0 || string(prefix) == "g:":
		return x.name
	case bytes.Equal(prefix, x.googlePrefix):
		x.scratch = append(append(x.scratch[:0], "g:"...), local...)
		return x.scratch
	case len(x.product) > len(prefix) && x.product[:len(prefix)] == string(prefix):
		return local
	}
	return x.name
}

func (x *xmlReader) openInner() error {
	if len(x.outer)+len(x.inner) >= MaxDepth {
		return tooDeep()
	}
	parent := x.root
	if len(x.inner) > 0 {
		parent = x.inner[len(x.inner)-1].place
	}
	opened := element{place: parent.child(x.innerName()), textAt: len(x.text), cellsAt: len(x.record.Cells)}
	opened.ignored = !x.addAttributes(opened.place) && opened.name == "link"
	x.inner = append(x.inner, opened)
	return nil
}

// addAttributes reports false if they make an Atom link lead to something other than the product's page.
func (x *xmlReader) addAttributes(of *place) (isPage bool) {
	isPage = true
	for name, value := range x.attributes() {
		isPage = isPage && (string(name) != "rel" || string(value) == "alternate")
		x.scratch = append(append(x.scratch[:0], '@'), name...)
		x.record.add(of.child(x.scratch).path, validText(value))
	}
	return isPage
}

// closeInner forgives what only looked like a tag within a value, as in "Cable <USB> 2 m".
func (x *xmlReader) closeInner() error {
	name, at := x.innerName(), len(x.inner)-1
	for at >= 0 && x.inner[at].name != string(name) {
		at--
	}
	if at < 0 && len(x.inner) > 0 && string(x.name) != x.product {
		return nil
	}
	if at < 0 || slices.ContainsFunc(x.inner[at+1:], func(e element) bool { return e.hasChildren }) {
		return Refuse("malformed_xml", "product %d has the closing tag </%.60s> where another tag is still open or none like it was opened; export it again",
			x.record.Number, validText(x.name))
	}
	closed := x.inner[at]
	switch text := bytes.TrimSpace(x.text[closed.textAt:]); {
	case closed.ignored:
		x.record.Names, x.record.Cells = x.record.Names[:closed.cellsAt], x.record.Cells[:closed.cellsAt]
	case len(text) > 0 || len(x.record.Cells) == closed.cellsAt:
		x.record.add(closed.path, validText(text))
	default:
		x.record.add(closed.end, "")
	}
	x.inner, x.text = x.inner[:at], x.text[:closed.textAt]
	if at > 0 {
		x.inner[at-1].hasChildren = true
	}
	return nil
}
