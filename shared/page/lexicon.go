package page

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// cue is a set of hints at what a piece of a page is.
type cue uint64

const (
	// What an amount is.
	priced cue = 1 << iota
	current
	regular
	former
	perUnit
	instalment
	saving
	delivery
	threshold
	conditional
	beforeTax
	withTax
	cents
	// undercut is an amount with a lower one beside it.
	undercut
	// struck is an amount that is certainly not current: it is crossed out, or words say so.
	struck

	// Where something stands.
	elsewhere
	furniture
	// pane is furniture unless it is the product's own, as "product-header" is.
	pane
	hidden
	choice
	linked
	pager

	// What an element or a line holds.
	titled
	productish
	buy
	chore
	stock
	gallery
	onward
	disabled
	challenge
	mount
	skuLabel
	idLabel
	mpnLabel
	gtinLabel
	brandLabel
	conditionLabel

	// What a text says.
	inStock
	outOfStock
	preorder
	backorder
	onRequest
	gratis
	brandNew
	used
	refurbished
)

// notThePrice are the amounts that a shopper does not pay for the product.
const notThePrice = former | perUnit | instalment | saving | delivery | threshold | conditional

func (c cue) has(some cue) bool { return c&some != 0 }

// lexicon finds many phrases in a text at once, whatever their letter case and punctuation.
type lexicon struct {
	// buckets has the phrases under a hash of their first three bytes.
	buckets   [1 << 12][]phrase
	camelCase bool
}

type phrase struct {
	text string
	cue  cue
}

// newLexicon takes phrases separated by white space. In a phrase, _ is a gap between words, 0 is any
// number, and a * at either end lets the word go on. Scripts without spaces need no *.
func newLexicon(camelCase bool, phrases map[cue]string) *lexicon {
	l := &lexicon{camelCase: camelCase}
	for meaning, list := range phrases {
		for text := range strings.FieldsSeq(list) {
			text = strings.ReplaceAll(" "+text+" ", "_", " ")
			text = strings.TrimSuffix(strings.TrimPrefix(text, " *"), "* ")
			text = strings.ReplaceAll(spaceOut(text), "  ", " ")
			bucket := &l.buckets[bucketOf(text[0], text[1], text[2])]
			*bucket = append(*bucket, phrase{text, meaning})
		}
	}
	return l
}

func spaceOut(text string) string {
	var spaced strings.Builder
	for _, r := range text {
		if isUnspaced(r) {
			spaced.WriteString(" " + string(r) + " ")
		} else {
			spaced.WriteRune(r)
		}
	}
	return spaced.String()
}

// isUnspaced is true of scripts that put no space between words, where each letter counts as one.
func isUnspaced(r rune) bool { return r >= 0x2e80 && r < 0xd7b0 }

func bucketOf(a, b, c byte) uint32 {
	return (uint32(a)<<16 | uint32(b)<<8 | uint32(c)) * 2654435761 >> 20
}

// in returns the cues of the phrases anywhere in a text.
func (l *lexicon) in(text string) cue { return l.match(text, false, false) }

// starting, ending and whole count only the phrases that stand at that place in the text.
func (l *lexicon) starting(text string) cue { return l.match(text, true, false) }
func (l *lexicon) ending(text string) cue   { return l.match(text, false, true) }
func (l *lexicon) whole(text string) cue    { return l.match(text, true, true) }

// longestPhrasing is how much of a text is searched, in bytes.
const longestPhrasing = 400

func (l *lexicon) match(text string, atStart, atEnd bool) (found cue) {
	var buffer [256]byte
	words := l.normalize(buffer[:0], text[:min(len(text), longestPhrasing)])
	for at := 0; at+2 < len(words) && (at == 0 || !atStart); at++ {
		rest := words[at:]
		for _, p := range l.buckets[bucketOf(rest[0], rest[1], rest[2])] {
			if len(p.text) <= len(rest) && string(rest[:len(p.text)]) == p.text && (!atEnd || len(p.text) == len(rest)) {
				found |= p.cue
			}
		}
	}
	return found
}

// normalize writes a text as lower-case words with one space around each.
func (l *lexicon) normalize(words []byte, text string) []byte {
	words = append(words, ' ')
	var previous rune
	for _, r := range text {
		switch {
		case r >= 'a' && r <= 'z':
			words = append(words, byte(r))
		case r >= '0' && r <= '9':
			if previous < '0' || previous > '9' {
				words = append(endWord(words), '0', ' ')
			}
		case r >= 'A' && r <= 'Z':
			if l.camelCase && previous >= 'a' {
				words = endWord(words)
			}
			words = append(words, byte(r-'A'+'a'))
		case r == '/' || r == '%' || r == '+' || r == '&' || r == '=' || r == '×' || isUnspaced(r) && unicode.IsLetter(r):
			words = append(utf8.AppendRune(endWord(words), r), ' ')
		case r >= utf8.RuneSelf && unicode.IsLetter(r):
			words = utf8.AppendRune(words, unicode.ToLower(r))
		default:
			words = endWord(words)
		}
		previous = r
	}
	return endWord(words)
}

func endWord(words []byte) []byte {
	if words[len(words)-1] != ' ' {
		return append(words, ' ')
	}
	return words
}
