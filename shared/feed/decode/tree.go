package decode

import (
	"strconv"
	"strings"
)

// Tree is the products of an XML or JSON file, each flattened into named cells.
type Tree struct {
	Reader
	// Elements names, once a record is read, the XML elements from the root down to a product.
	Elements []string
	// Categories holds the names that the file gives its category IDs before its products.
	Categories map[string]string
	// Currency is the one given for the whole file, as far as it has been read.
	Currency string
}

// fileCurrency names the cell in which each record repeats a currency given once for the file.
const fileCurrency = "file/currency"

// Tree starts reading an XML or JSON file.
func (f *File) Tree() (*Tree, error) {
	text, err := f.text()
	if err != nil {
		return nil, err
	}
	tree := &Tree{Categories: map[string]string{}}
	if f.Kind == XML {
		tree.Reader = newXMLReader(text, tree)
	} else {
		tree.Reader = newJSONReader(text, tree)
	}
	return tree, nil
}

// place is a position within a record. Places are kept, so that a path is built once a file.
type place struct {
	name, path string
	// end is the name of the cell that follows the last child.
	end      string
	children map[string]*place
	// budget is how many more places the file may keep.
	budget *int
}

func newRoot() *place { return &place{budget: new(10_000)} }

func (p *place) child(name []byte) *place {
	const longestName = 100
	name = name[:min(len(name), longestName)]
	if child, known := p.children[string(name)]; known {
		return child
	}
	child := &place{name: string(name), path: p.end + validText(name), budget: p.budget}
	child.end = child.path + "/"
	if *p.budget > 0 {
		if p.children == nil {
			p.children = map[string]*place{}
		}
		p.children[child.name] = child
		*p.budget--
	}
	return child
}

func (r *Record) add(name, cell string) {
	r.Names, r.Cells = append(r.Names, name), append(r.Cells, cell)
}

// markNumber says that the last cell is a number.
func (r *Record) markNumber(symbol string) {
	r.numbers = append(r.numbers, make([]Number, len(r.Cells)-len(r.numbers))...)
	r.numbers[len(r.Cells)-1] = Number{stored: true, Symbol: symbol}
}

// withoutExponent spells out a stored number such as 4.006381333931E+12, which has all its digits.
func withoutExponent(number string) string {
	if strings.ContainsAny(number, "eE") {
		if value, err := strconv.ParseFloat(number, 64); err == nil {
			return strconv.FormatFloat(value, 'f', -1, 64)
		}
	}
	return number
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
