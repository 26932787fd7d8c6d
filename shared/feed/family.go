package feed

import (
	"errors"
	"io"
	"slices"
	"strings"

	"lowtide/shared/offer"
	"lowtide/shared/plaintext"
)

// familyRules say how a format spreads one product over several rows.
type familyRules struct {
	// heads returns the names under which variants refer to this row, if it is a product's own.
	heads    func(*entry) []string
	memberOf field
	// A variant takes the inherited fields where its own are empty, and the imposed ones unless
	// the product's says yes.
	inherited, imposed []field
}

func headsIf(isHead bool, names ...string) []string {
	if !isHead {
		return nil
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// head is what a product's own row gives its variants.
type head struct {
	names   []string
	values  []string
	options []option
}

// maxFamilyBytes bounds the products remembered for variants that stand apart from their product's
// row. Past it, variants still take their details from the product right above them.
const maxFamilyBytes = 32 << 20

// families lets variants inherit from their product, wherever in the file its row is.
type families struct {
	*familyRules
	latest *head
	known  map[string]*head
	bytes  int
}

// notice makes a product's own row the latest, and reports whether the entry is one.
func (f *families) notice(e *entry) bool {
	names := f.heads(e)
	if len(names) == 0 {
		return false
	}
	f.latest = &head{names: names, options: slices.Clone(e.options)}
	for _, field := range slices.Concat(f.inherited, f.imposed) {
		f.latest.values = append(f.latest.values, e.text(field))
	}
	return true
}

// remember keeps a product for variants that come before it or far after it.
func (f *families) remember(e *entry) {
	if f.bytes > maxFamilyBytes || !f.notice(e) {
		return
	}
	// Copies let go of the row that the texts are part of.
	keep := func(text string, most int) string {
		text = strings.Clone(plaintext.Clip(text, most))
		f.bytes += len(text) + 48
		return text
	}
	kept := f.latest
	for at, text := range kept.values {
		kept.values[at] = keep(text, offer.MaxDescriptionLength)
	}
	for at, one := range kept.options {
		kept.options[at] = option{name: keep(one.name, maxLabel), slot: one.slot}
	}
	for _, name := range kept.names {
		if f.known[name] == nil {
			f.known[keep(name, len(name))] = kept
		}
	}
	kept.names = nil
}

func (f *families) inherit(e *entry) {
	name := e.text(f.memberOf)
	product := f.known[name]
	if product == nil && f.latest != nil && slices.Contains(f.latest.names, name) {
		product = f.latest
	}
	if product == nil {
		return
	}
	for at, field := range f.inherited {
		if e.text(field) == "" {
			e.set(field, product.values[at])
		}
	}
	for at, field := range f.imposed {
		if text := product.values[len(f.inherited)+at]; !isYes(text) {
			e.set(field, text)
		}
	}
	for at, own := range e.options {
		if named := slices.IndexFunc(product.options, func(o option) bool { return o.slot == own.slot }); own.name == "" && named >= 0 {
			e.options[at].name = product.options[named].name
		}
	}
}

// gatherFamilies reads a table once for its products' own rows, as a variant may come before its.
func (s *source) gatherFamilies() error {
	t, isTable := s.layout.(*table)
	if s.format.family == nil || !isTable {
		return nil
	}
	s.families = &families{familyRules: s.format.family, known: map[string]*head{}}
	for e := new(entry); s.families.bytes <= maxFamilyBytes; {
		record, err := t.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		e.fill(record, t.columns)
		s.families.remember(e)
	}
	return t.Rewind()
}
