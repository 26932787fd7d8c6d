package pricetext

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// Located is a Mention with the bytes that it takes up, its symbols included.
type Located struct {
	Mention
	Start, End int
}

// All yields every number that may be a price, with or without a symbol, in a text whose lines
// have been through Plain. A symbol between two numbers goes to one of them.
func All(text string) iter.Seq[Located] {
	return func(yield func(Located) bool) {
		taken := 0
		for at, ok := nextNumber(text, 0); ok; at, ok = nextNumber(text, max(at.end, taken)) {
			if !isAmount(text[:at.start], text[at.start:at.end], text[at.end:]) {
				continue
			}
			found := locate(text, taken, at)
			if taken = found.End; !yield(found) {
				return
			}
		}
	}
}

func locate(text string, from int, at span) Located {
	found := Located{Mention{number: text[at.start:at.end]}, at.start, at.end}
	before := strings.TrimSuffix(text[from:at.start], " ")
	rest := trimNoCents(text[at.end:])
	after := strings.TrimPrefix(rest, " ")
	var left, right string
	if symbolEdges[strings.ToLower(lastWord(before))] {
		left = symbolAtEnd(before)
	}
	if symbolEdges[strings.ToLower(firstWord(after))] {
		right = symbolAtStart(after)
	}
	following := after[len(right):]
	if right == "€" && digitsAt(found.number, 0) > 0 && isCents(following) && !hasCents(found.number) && after == rest {
		found.number, following = found.number+centsMark(found.number)+following[:2], following[2:]
	} else if right != "" && opensNext(found.number, left != "", following) {
		right = ""
	}
	found.End = len(text) - len(rest)
	if left == "" && right == "" {
		if strings.HasPrefix(after, toman) {
			found.Symbol = toman
		}
		found.borrowFromRange(strings.TrimPrefix(text[at.end:], " "))
		return found
	}
	if !found.nameCurrency(before, right) {
		return found
	}
	if left != "" {
		found.Start = from + len(before) - len(left)
	}
	if right != "" {
		found.End = len(text) - len(following)
	}
	return found
}

// borrowFromRange gives the first amount of "5,90 - 9,90 €" the symbol of the second.
func (m *Mention) borrowFromRange(after string) {
	upper, isRange := strings.CutPrefix(after, "-")
	if upper = strings.TrimPrefix(upper, " "); isRange && digitsAt(upper, 0) > 0 {
		if at, _ := nextNumber(upper, 0); hasCents(m.number) == hasCents(upper[:at.end]) && upper != after[1:] || hasCents(m.number) {
			m.nameCurrency("", upper[at.end:])
		}
	}
}

// opensNext reports whether the symbol after a number belongs to the number that follows it.
func opensNext(number string, hasSymbol bool, following string) bool {
	spaced := strings.TrimPrefix(following, " ")
	if digitsAt(spaced, 0) == 0 {
		return false
	}
	next, _ := nextNumber(spaced, 0)
	if hasSymbol || spaced == following {
		return true
	}
	return !hasCents(number) && hasCents(spaced[:next.end]) && symbolAtStart(strings.TrimPrefix(spaced[next.end:], " ")) == ""
}

func hasCents(number string) bool { return len(number) > 3 && isMark(number[len(number)-3]) }

// isCents is true of what follows the symbol in the French 35€99.
func isCents(text string) bool {
	return digitsAt(text, 0) == 2 && (len(text) == 2 || text[2] != '%' && (!isMark(text[2]) || digitsAt(text, 3) == 0))
}

// centsMark is the decimal mark that a whole number does not already group with.
func centsMark(whole string) string {
	if strings.Contains(whole, ",") {
		return "."
	}
	return ","
}

// symbolEdges holds the first and last word of each symbol. Most numbers on a page are beside
// neither, which one look-up shows.
var symbolEdges = func() map[string]bool {
	edges := map[string]bool{}
	for symbol := range symbols {
		edges[firstWord(symbol)], edges[lastWord(symbol)] = true, true
	}
	return edges
}()

// firstWord returns the letters that start a text, or else its first character.
func firstWord(text string) string {
	for at, r := range text {
		if !spellsWords(r) || at > longestSymbol {
			_, size := utf8.DecodeRuneInString(text)
			return text[:max(at, size)]
		}
	}
	return text
}

func lastWord(text string) string {
	start := len(text)
	for start > 0 && len(text)-start <= longestSymbol {
		r, size := utf8.DecodeLastRuneInString(text[:start])
		if !spellsWords(r) {
			return text[min(start, len(text)-size):]
		}
		start -= size
	}
	return text[start:]
}
