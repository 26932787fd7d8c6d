package search

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"lowtide/shared/plaintext"
	"lowtide/shared/spec/words"
)

const (
	maxTermLength = 64
	// maxTerms bounds a product that very many listings describe differently.
	maxTerms = 1000
	// accessoryWordiness puts "Case for Phone 15" after every "Phone 15".
	accessoryWordiness = 100
)

// Text is what one listing says that a search can find.
type Text struct {
	Title, Brand, Category, MPN, GTIN string
	Attributes                        map[string]string
}

// namedAttributes are values such as a colour or a chipset. A bare number says nothing without its name.
func (t *Text) namedAttributes() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Values(t.Attributes)), func(value string) bool { return !strings.ContainsFunc(value, unicode.IsLetter) })
}

// Document is a product as the index holds it.
type Document struct {
	// Terms include the Facets, which are its brands and categories.
	Terms, Facets []string
	// Words are those that a typo can be mended to.
	Words []string
	// Wordiness orders the products that match: the less else a title says, the more it is what was asked for.
	Wordiness int64
}

// Describe gathers the terms of a product and its listings.
func Describe(title string, texts []Text) Document {
	d := Document{Wordiness: wordiness(title)}
	read := map[string]bool{"": true}
	for _, t := range texts {
		d.Facets = append(d.Facets, facets(t.Brand, t.Category)...)
		for _, text := range append([]string{title, t.Title, t.Brand, t.Category, t.MPN}, t.namedAttributes()...) {
			if !read[text] && len(d.Terms) < maxTerms {
				read[text] = true
				d.read(text)
			}
		}
		if t.GTIN != "" {
			d.Terms = append(d.Terms, t.GTIN)
		}
	}
	slices.Sort(d.Facets)
	d.Facets = slices.Compact(d.Facets)
	d.Facets = d.Facets[:min(len(d.Facets), maxTerms)]
	d.Terms = append(d.Terms, d.Facets...)
	return d
}

// read notes each way in which a word can be asked for: "WH-1000XM5" as wh1000xm5, wh1000, xm5 and
// so on, and "RTX 4070" as rtx4070 too.
func (d *Document) read(text string) {
	t := words.Split(text)
	add := func(from, to int) { d.Terms = append(d.Terms, termsOf(t.Span(from, to))...) }
	for before, from := 0, 0; from < len(t.Atoms); {
		to := t.WordEnd(from)
		for i := from; i < to; i++ {
			add(i, i+1)
			if to-from > 1 {
				add(from, i+1)
				add(i, to)
				add(i, t.Next(i, words.Hyphen))
			}
			if isMendable(t.Atoms[i].Text) {
				d.Words = append(d.Words, t.Atoms[i].Text)
			}
		}
		if from > 0 && t.GapAt(from) == words.Space && hasDigit(t.Span(before, to)) {
			add(before, to)
		}
		before, from = from, to
	}
}

// termsOf is one term, except in scripts that put no spaces between words: there it is each letter and each pair.
func termsOf(word string) []string {
	if !strings.ContainsFunc(word, isUnspaced) {
		return []string{singular(cut(word))}
	}
	var terms []string
	for i, r := range word {
		end := i + utf8.RuneLen(r)
		_, next := utf8.DecodeRuneInString(word[end:])
		terms = append(terms, word[i:end], word[i:end+next])
	}
	return terms
}

func isUnspaced(r rune) bool {
	return r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// singular need not give a real word, only the same one for both numbers: "cookie", "cookies", "battery", "batteries".
func singular(word string) string {
	if len(word) <= 3 || hasDigit(word) {
		return word
	}
	for _, ending := range [...][2]string{{"ies", "y"}, {"ie", "y"}, {"sses", "ss"}, {"xes", "x"}, {"ches", "ch"}, {"che", "ch"}, {"shes", "sh"}, {"ss", "ss"}, {"s", ""}} {
		if stem, found := strings.CutSuffix(word, ending[0]); found {
			return stem + ending[1]
		}
	}
	return word
}

func cut(term string) string { return plaintext.Clip(term, maxTermLength) }

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// isMendable leaves out numbers and codes, where one character makes another product.
func isMendable(word string) bool {
	return len(word) >= 3 && len(word) <= maxTermLength && !hasDigit(word) && !strings.ContainsFunc(word, isUnspaced)
}

// facets are the terms that filters ask for. A category is found by any level of its path.
func facets(brand, category string) (terms []string) {
	if brand != "" {
		terms = append(terms, "b:"+cut(words.Split(brand).Squashed))
	}
	for level := range strings.FieldsFuncSeq(category, func(r rune) bool { return strings.ContainsRune(">/|,›»", r) }) {
		terms = append(terms, "c:"+singular(cut(words.Split(level).Squashed)))
	}
	return terms
}

var accessorySigns = strings.Fields(`for fits compatible replacement für pour para case cover sleeve skin protector armband strap holder mount dock`)

func wordiness(title string) (count int64) {
	t := words.Split(title)
	// What comes "with" a case is no case.
	subject, _, _ := strings.Cut(strings.ToLower(title), " with ")
	for i := 0; i < len(t.Atoms); i = t.WordEnd(i) {
		count++
	}
	if slices.ContainsFunc(strings.Fields(subject), func(word string) bool { return slices.Contains(accessorySigns, word) }) {
		count += accessoryWordiness
	}
	return count
}
