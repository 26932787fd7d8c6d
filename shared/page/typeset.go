package page

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"lowtide/shared/pricetext"
)

// typesetter joins a page's pieces of text as a reader sees them. Shops set a price's symbol, whole
// part and cents in separate elements, and here they become one amount again.
type typesetter struct {
	page []byte
	// gap is what must come before the next piece: nothing, a space or a new line.
	gap byte
	// last is where the latest piece starts, and lastInPrice whether it was part of a price.
	last        int
	lastInPrice bool
}

func (t *typesetter) separate(flow layout) {
	if flow == block {
		t.gap = '\n'
	} else if flow == cell && t.gap == 0 {
		t.gap = ' '
	}
}

// write adds a piece and returns where it starts. A raised piece is styled as cents are.
func (t *typesetter) write(text string, inPrice, raised bool) (from int, wrote bool) {
	if strings.TrimSpace(text) != "" {
		text = pricetext.Plain(text)
	}
	piece := strings.TrimSpace(text)
	if text != "" && (piece == "" || text[0] == ' ') {
		t.separate(cell)
	}
	if piece == "" {
		return 0, false
	}
	if len(t.page) > 0 {
		t.page = append(t.page, t.joint(piece, inPrice && t.lastInPrice, raised)...)
	}
	t.last, t.lastInPrice, t.gap = len(t.page), inPrice, 0
	for at := range len(piece) {
		if piece[at] != ' ' || piece[at-1] != ' ' {
			t.page = append(t.page, piece[at])
		}
	}
	if text[len(text)-1] == ' ' {
		t.gap = ' '
	}
	return t.last, true
}

// joint returns what goes between the previous piece and this one.
func (t *typesetter) joint(piece string, inPrice, raised bool) string {
	previous := t.page[t.last:]
	if joint, mends := t.mend(piece, inPrice, raised); mends {
		return joint
	}
	left, _ := utf8.DecodeLastRune(previous)
	right, _ := utf8.DecodeRuneInString(piece)
	switch {
	case t.gap == '\n' && inPrice && (isSymbol(piece) && !unicode.IsLetter(left) || isDigit(piece[0]) && t.isLoneSymbol()):
		return " "
	case t.gap == '\n':
		return "\n"
	case unicode.IsDigit(left) && unicode.IsDigit(right) && (!inPrice || t.gap == 0 || leadingDigits(piece) != 3):
		return "\n" // A space would make one number of "2" and "199".
	case t.gap == ' ', isAlphanumeric(left) && isAlphanumeric(right):
		return " "
	}
	return ""
}

// mend recognises a piece that holds the cents, or the decimal mark, of the number before it.
func (t *typesetter) mend(piece string, inPrice, raised bool) (joint string, mends bool) {
	if !inPrice && !raised && t.gap != 0 {
		return "", false
	}
	tail := t.page[max(len(t.page)-16, 0):]
	whole := bytes.TrimRight(bytes.TrimSuffix(tail, []byte("€")), " ")
	marked := len(whole) > 0 && isMark(whole[len(whole)-1])
	if marked {
		whole = whole[:len(whole)-1]
	}
	if !endsInWholeNumber(whole) {
		return "", false
	}
	switch {
	case isMark(piece[0]) && !marked:
		return "", len(piece) == 1 || isCents(piece[1:]) || piece[1] == '-'
	case !inPrice && !raised:
		return "", false
	case strings.HasPrefix(piece, "€") && len(whole) == len(tail):
		return "", isCents(piece[len("€"):])
	case !isCents(piece):
		return "", false
	case marked:
		return "", true
	case len(whole) < len(tail):
		t.page = append(t.page[:len(t.page)-len(tail)+len(whole)], "€"...)
		return "", true
	case bytes.Contains(whole[max(len(whole)-4, 0):], []byte(".")):
		return ",", raised || t.gap == 0
	}
	return ".", raised || t.gap == 0
}

func (t *typesetter) isLoneSymbol() bool {
	return len(t.page)-t.last <= longestLoneSymbol && (t.last == 0 || t.page[t.last-1] == '\n') && isSymbol(string(t.page[t.last:]))
}

const longestLoneSymbol = 8

func isSymbol(piece string) bool {
	if len(piece) > longestLoneSymbol {
		return false
	}
	_, known := pricetext.Currency(strings.TrimRight(piece, "* "))
	return known
}

// isCents is true of two digits with nothing after them but a symbol.
func isCents(piece string) bool {
	if leadingDigits(piece) != 2 {
		return false
	}
	rest := strings.Trim(piece[2:], " *")
	return rest == "" || isSymbol(rest)
}

func endsInWholeNumber(text []byte) bool {
	start := len(text)
	for start > 0 && isDigit(text[start-1]) {
		start--
	}
	digits := len(text) - start
	return digits > 0 && (digits == 3 || start < 2 || !isMark(text[start-1]) || !isDigit(text[start-2]))
}

func leadingDigits(text string) (count int) {
	for count < len(text) && isDigit(text[count]) {
		count++
	}
	return count
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

func isMark(b byte) bool { return b == '.' || b == ',' }

func isAlphanumeric(r rune) bool {
	return !isUnspaced(r) && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }
