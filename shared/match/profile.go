package match

import (
	"math"
	"math/bits"
	"slices"
	"strings"

	"lowtide/shared/gtin"
	"lowtide/shared/match/model"
	"lowtide/shared/plaintext"
	"lowtide/shared/spec"
	"lowtide/shared/spec/words"
)

// Only this many bytes of a field are read, so that the time a pair takes has a bound.
const (
	maxTitle       = 400
	maxDescription = 320
	maxField       = 80
)

// Profile is a listing that has been read once, ready to be compared with many others.
type Profile struct {
	Listing
	sheet       spec.Sheet
	terms       []term
	codes       []code
	brand       words.Text
	description words.Text
	described   hashSet
	trigrams    hashSet
	keys        []int64
	barcode     string
	// nameEnd is the atom where the page's title starts in "Name" Name | Shop. Else it is the end.
	nameEnd int
	model   *model.Model
}

// A term is a distinct atom of the title.
type term struct {
	model.Term
	model.Word
	atom int
}

// Prepare reads a listing for the embedded model.
func Prepare(l Listing) *Profile { return PrepareFor(model.Embedded(), l) }

// PrepareFor reads a listing for a model in training.
func PrepareFor(m *model.Model, l Listing) *Profile {
	p := &Profile{
		Listing:     l,
		model:       m,
		sheet:       spec.Read(plaintext.Clip(l.Title, maxTitle), plaintext.Clip(l.Category, maxTitle), l.Attributes),
		brand:       words.Split(plaintext.Clip(l.Brand, maxField)),
		description: words.Split(plaintext.Clip(l.Description, maxDescription)),
	}
	if gtin.Identifies(l.GTIN) {
		p.barcode = l.GTIN
	}
	title := p.title()
	p.terms = make([]term, 0, len(title.Atoms))
	for i := range title.Atoms {
		if atom := &title.Atoms[i]; !p.has(atom.Hash) {
			key := model.Term{Hash: atom.Hash, Shape: shape(title, i)}
			p.terms = append(p.terms, term{key, m.Lexicon.Lookup(key), i})
		}
	}
	for i := range len(title.Squashed) - 2 {
		p.trigrams.add(words.Hash(title.Squashed[i : i+3]))
	}
	for i := range p.description.Atoms {
		p.described.add(p.description.Atoms[i].Hash)
	}
	p.nameEnd = p.findNameEnd()
	p.sheet.DropExtrasFrom(p.nameEnd)
	p.codes = p.findCodes()
	return p
}

func (p *Profile) findNameEnd() int {
	quoted, isQuoted := strings.CutPrefix(plaintext.Clip(p.Title, maxTitle), `"`)
	for i := 1; isQuoted && i < len(quoted); i++ {
		rest := quoted[i+1:]
		if quoted[i] == '"' && (strings.HasPrefix(rest, "@") || !endsInSize(quoted[:i]) && (rest == "" || rest[0] == ' ' || rest[0] == ',')) {
			return len(words.Split(quoted[:i]).Atoms)
		}
	}
	return len(p.title().Atoms)
}

// endsInSize is true if a quotation mark after the text would mean inches.
func endsInSize(text string) bool {
	last := text[strings.LastIndexByte(text, ' ')+1:]
	return last != "" && len(last) <= 4 && strings.Trim(last, "0123456789.,") == ""
}

// Terms lists the distinct words and the codes of the listing, for training.
func (p *Profile) Terms() []model.Term {
	terms := make([]model.Term, len(p.terms))
	for i := range terms {
		terms[i] = p.terms[i].Term
	}
	for i := range p.codes {
		terms = append(terms, p.codes[i].term())
	}
	return terms
}

func (p *Profile) title() *words.Text { return &p.sheet.Title }

func (p *Profile) termIndex(hash uint32) int {
	for i := range p.terms {
		if p.terms[i].Hash == hash {
			return i
		}
	}
	return -1
}

func (p *Profile) has(hash uint32) bool { return p.termIndex(hash) >= 0 }

func (p *Profile) describes(hash uint32) bool {
	return p.described.mayHave(hash) && hasAtom(&p.description, hash)
}

func (p *Profile) logPrice() (float64, bool) {
	if !p.Price.Known || p.Price.Minor <= 0 {
		return 0, false
	}
	digits := 2
	if p.Currency != "" {
		digits = p.Currency.Digits()
	}
	return math.Log(float64(p.Price.Minor)) - float64(digits)*math.Ln10, true
}

func hasAtom(text *words.Text, hash uint32) bool {
	return slices.ContainsFunc(text.Atoms, func(atom words.Atom) bool { return atom.Hash == hash })
}

// shape sorts atoms by length, by being a number, and by being glued to another.
func shape(text *words.Text, i int) uint32 {
	class := uint32(min(len(text.Atoms[i].Text), 6))
	if text.Atoms[i].Number {
		class += 8
	}
	if text.GapAt(i) == words.Glued || text.GapAt(i+1) == words.Glued {
		class += 16
	}
	return class
}

// A hashSet is a small set that may mistake one hash for another.
type hashSet [32]uint64

func (s *hashSet) add(hash uint32)          { s[hash>>6%32] |= 1 << (hash % 64) }
func (s *hashSet) mayHave(hash uint32) bool { return s[hash>>6%32]&(1<<(hash%64)) != 0 }

func (s *hashSet) common(other *hashSet) (n float32) {
	for i := range s {
		n += float32(bits.OnesCount64(s[i] & other[i]))
	}
	return n
}
