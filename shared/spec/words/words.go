// Package words cuts product titles into pieces that compare equal however a shop spaces,
// hyphenates, accents or capitalises them.
package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Gap is what stands before an atom.
type Gap uint8

// The gaps, narrowest first.
const (
	Glued  Gap = iota // the 5 of "XM5"
	Hyphen            // also a dot or an apostrophe inside a word
	Space
	Break // a comma, bracket or dash, or the start of the text
)

// Atom is a run of letters, or a number.
type Atom struct {
	Text string
	// Hash is the same for the singular and the plural.
	Hash   uint32
	Gap    Gap
	Number bool
	// At is where Text starts in Squashed.
	At int
}

// Text is a title as atoms: "WH-1000XM5" is wh, 1000, xm, 5.
type Text struct {
	Atoms []Atom
	// Squashed is the atoms with nothing between them.
	Squashed string
}

// Split reads a text.
func Split(text string) Text {
	if text == "" {
		return Text{}
	}
	s := scanner{in: fold(text), gap: Break}
	s.out, s.atoms = make([]byte, 0, len(s.in)+8), make([]Atom, 0, len(s.in)/5+4)
	for s.in != "" {
		s.next()
	}
	t := Text{Atoms: s.atoms, Squashed: string(s.out)}
	end := len(t.Squashed)
	for i := len(t.Atoms) - 1; i >= 0; i-- {
		atom := &t.Atoms[i]
		atom.Text, end = t.Squashed[atom.At:end], atom.At
		atom.Hash = Hash(singular(atom.Text))
	}
	return t
}

// Span returns the atoms from one index up to another, squashed.
func (t *Text) Span(from, to int) string {
	last := &t.Atoms[to-1]
	return t.Squashed[t.Atoms[from].At : last.At+len(last.Text)]
}

// Phrase returns the atoms from one index up to another, spaced for people to read.
func (t *Text) Phrase(from, to int) string {
	var phrase strings.Builder
	for i, atom := range t.Atoms[from:to] {
		if i > 0 {
			phrase.WriteString([...]string{"", "-", " ", " "}[atom.Gap])
		}
		phrase.WriteString(atom.Text)
	}
	return phrase.String()
}

// GapAt returns the gap before an atom. The end of the text is a Break.
func (t *Text) GapAt(i int) Gap {
	if i >= len(t.Atoms) {
		return Break
	}
	return t.Atoms[i].Gap
}

// Next returns the first index after an atom that has at least this gap before it.
func (t *Text) Next(i int, gap Gap) int {
	i++
	for t.GapAt(i) < gap {
		i++
	}
	return i
}

// WordEnd returns the index after the word, hyphens included, that an atom is in.
func (t *Text) WordEnd(i int) int { return t.Next(i, Space) }

// Find looks for squashed text that starts where an atom does. It returns the atoms that cover it,
// and prefers a place where it ends with a word.
func (t *Text) Find(squashed string) (from, to int, found bool) {
	if squashed == "" || !strings.Contains(t.Squashed, squashed) {
		return 0, 0, false
	}
	for i := range t.Atoms {
		if !strings.HasPrefix(t.Squashed[t.Atoms[i].At:], squashed) {
			continue
		}
		end := i + 1
		for len(t.Span(i, end)) < len(squashed) {
			end++
		}
		if len(t.Span(i, end)) == len(squashed) && t.GapAt(end) > Glued {
			return i, end, true
		}
		if !found {
			from, to, found = i, end, true
		}
	}
	return from, to, found
}

// Hash is 32-bit FNV-1a, written out because hash/fnv allocates.
func Hash(text string) uint32 {
	hash := uint32(2166136261)
	for i := range len(text) {
		hash = (hash ^ uint32(text[i])) * 16777619
	}
	return hash
}

func singular(word string) string {
	if len(word) > 3 && !strings.HasSuffix(word, "ss") {
		return strings.TrimSuffix(word, "s")
	}
	return word
}

var plainForms = strings.NewReplacer("™", " ", "®", " ", "×", "x", "”", `"`, "″", `"`, "’", "'", "´", "'",
	"‑", "-", "‐", "-", "ß", "ss", "ø", "o", "æ", "ae", "ł", "l", "½", " 1/2")

// fold lowers the case and drops the accents of Latin letters.
func fold(text string) string {
	text = strings.ToLower(text)
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return text
	}
	return strings.Map(func(r rune) rune {
		if r >= 0x300 && r <= 0x36f {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(plainForms.Replace(text)))
}

// Abbreviates reports whether short is some of a word's letters, the first among them, in order.
func Abbreviates(short, word string) bool {
	found := word[0] == short[0]
	for i := 0; i < len(short) && found; i++ {
		_, word, found = strings.Cut(word, short[i:i+1])
	}
	return found
}
