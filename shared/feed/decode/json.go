package decode

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

var (
	productLists = wordSet("products items offers data results entries records rows listings articles artikel produkte produits catalog catalogue feed resources list")
	// productKeys show that an object is a product, and not the wrapper of a list of them.
	productKeys  = wordSet("sku price handle gtin")
	currencyKeys = wordSet("currency currency_code currencycode")

	errFoundList = errors.New("the object wraps a list of products")
)

const (
	// maxProductCells bounds a product with all its variants.
	maxProductCells = 16 * MaxColumns
	// maxRepeatedCells bounds the cells that a product's variants each repeat, all together.
	maxRepeatedCells = 1024 * MaxColumns
)

// jsonReader reads a list of products, an object that wraps such a list, or one product a line.
// A product with "variants" gives a record for each.
type jsonReader struct {
	tree    *Tree
	decoder *jsontext.Decoder
	input   *rationed
	root    *place
	record  Record

	product Record
	// variants holds where each variant's cells start in product, and where the last one's end.
	variants    []int
	nextVariant int

	// listDepth is the decoder's depth within a list of products, else zero.
	listDepth int
	listName  string
	mayWrap   bool
}

func newJSONReader(text io.Reader, tree *Tree) *jsonReader {
	input := &rationed{content: text}
	return &jsonReader{tree: tree, input: input, root: newRoot(), decoder: jsontext.NewDecoder(input, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))}
}

func (j *jsonReader) Next() (*Record, error) {
	if j.nextVariant+1 >= len(j.variants) {
		if err := j.readProduct(); err != nil {
			return nil, j.explain(err)
		}
	}
	j.record.clear()
	j.record.Number++
	if j.tree.Currency != "" {
		j.record.add(fileCurrency, j.tree.Currency)
	}
	if len(j.variants) < 2 {
		j.copyCells(0, len(j.product.Cells))
	} else {
		j.copyCells(0, j.variants[0])
		j.copyCells(j.variants[len(j.variants)-1], len(j.product.Cells))
		j.copyCells(j.variants[j.nextVariant], j.variants[j.nextVariant+1])
		j.nextVariant++
	}
	if len(j.record.Cells) > MaxColumns || len(j.record.Cells)*len(j.variants) > maxRepeatedCells {
		return nil, recordTooLong(j.record.Number)
	}
	return &j.record, nil
}

func (j *jsonReader) copyCells(from, to int) {
	for at := from; at < to; at++ {
		if j.record.add(j.product.Names[at], j.product.Cells[at]); j.product.NumberAt(at) != nil {
			j.record.markNumber("")
		}
	}
}

func (j *jsonReader) readProduct() error {
	for {
		j.product.clear()
		j.variants, j.nextVariant, j.input.used = j.variants[:0], 0, 0
		depth, kind := j.decoder.StackDepth(), j.decoder.PeekKind()
		if depth != j.listDepth || kind != '{' {
			if err := j.passToken(depth); err != nil {
				return err
			}
			continue
		}
		j.mayWrap = depth == 0
		if err := j.flatten(j.root); !errors.Is(err, errFoundList) {
			return err
		}
		if at := slices.IndexFunc(j.product.Names, isCurrencyPath); at >= 0 {
			j.tree.Currency = j.product.Cells[at]
		}
	}
}

func isCurrencyPath(path string) bool {
	return currencyKeys[strings.ToLower(path[strings.LastIndexByte(path, '/')+1:])]
}

// passToken reads a token that is part of no product, and notes where lists of them start and end.
func (j *jsonReader) passToken(depth int) error {
	token, err := j.decoder.ReadToken()
	switch {
	case err != nil:
		return err
	case depth >= MaxDepth:
		return tooDeep()
	case token.Kind() == ']' && depth == j.listDepth:
		j.listDepth = 0
	case token.Kind() == '[' && depth == j.listDepth:
		if depth > 0 {
			return Refuse("malformed_json", "product %d is a list; write each product as an object with named values", j.record.Number+1)
		}
		j.listDepth = 1
	case token.Kind() == '"' && j.listDepth == 0:
		return j.passMember(token.String(), depth)
	}
	return nil
}

// passMember looks out for further lists, and for a currency, in the rest of a wrapper.
func (j *jsonReader) passMember(name string, depth int) error {
	next := j.decoder.PeekKind()
	if name == j.listName && next == '[' {
		j.listDepth = depth + 1
		_, err := j.decoder.ReadToken()
		return err
	}
	if isCurrencyPath(name) && next == '"' {
		token, err := j.decoder.ReadToken()
		j.tree.Currency = token.String()
		return err
	}
	return nil
}

func (j *jsonReader) flatten(at *place) error {
	if j.decoder.StackDepth() >= MaxDepth {
		return tooDeep()
	}
	if len(j.product.Cells) > maxProductCells {
		return recordTooLong(j.record.Number + 1)
	}
	token, err := j.decoder.ReadToken()
	if err != nil {
		return err
	}
	switch token.Kind() {
	case '{':
		return j.flattenObject(at)
	case '[':
		return j.flattenList(at)
	case '0':
		j.product.add(at.path, withoutExponent(token.String()))
		j.product.markNumber("")
	case 'n':
		j.product.add(at.path, "")
	default:
		j.product.add(at.path, strings.ReplaceAll(token.String(), "\x00", ""))
	}
	return nil
}

func (j *jsonReader) flattenObject(at *place) error {
	for {
		name, err := j.decoder.ReadToken()
		if err != nil {
			return err
		}
		if name.Kind() == '}' {
			j.product.add(at.end, "")
			return nil
		}
		member := at.child([]byte(name.String()))
		if at == j.root && member.name == "product" && j.decoder.PeekKind() == '{' {
			member = at
		}
		j.mayWrap = j.mayWrap && (at != j.root || !productKeys[strings.ToLower(member.name)])
		if err := j.flatten(member); err != nil {
			return err
		}
	}
}

func (j *jsonReader) flattenList(at *place) error {
	first := j.decoder.PeekKind()
	if j.mayWrap && productLists[strings.ToLower(at.name)] && (first == '{' || first == ']' && at.name == "products") {
		j.listDepth, j.listName = j.decoder.StackDepth(), at.name
		return errFoundList
	}
	holdsVariants := at.path == "variants" && first == '{' && len(j.variants) == 0
	for {
		if holdsVariants {
			j.variants = append(j.variants, len(j.product.Cells))
		}
		if j.decoder.PeekKind() == ']' {
			_, err := j.decoder.ReadToken()
			return err
		}
		if err := j.flatten(at); err != nil {
			return err
		}
	}
}

func (j *jsonReader) explain(err error) error {
	switch {
	case settled(err) != nil:
		return settled(err)
	case errors.Is(err, errOverRation):
		return recordTooLong(j.record.Number + 1)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return CutShort("in the middle of its JSON")
	case errors.Is(err, io.EOF):
		return io.EOF
	}
	return Refuse("malformed_json", "the JSON breaks after %d products (%.200s); export it again", j.record.Number, strings.TrimPrefix(err.Error(), "jsontext: "))
}

var errOverRation = errors.New("too much read for one record")

// rationed fails once a record has taken more than its share, so that no value can fill the memory.
type rationed struct {
	content io.Reader
	used    int
}

func (r *rationed) Read(p []byte) (int, error) {
	if r.used > MaxRecordBytes {
		return 0, errOverRation
	}
	n, err := r.content.Read(p[:min(len(p), 64<<10)])
	r.used += n
	return n, err
}
