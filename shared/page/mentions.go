package page

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"lowtide/shared/pricetext"
)

// mention is an amount that the page shows.
type mention struct {
	pricetext.Located
	amount amount
	// element is the innermost one around the number.
	element int
	// cues say what kind of amount it is.
	cues cue
	// company is how many bytes of other text share its line.
	company int
}

// How far from an amount its description is looked for, in bytes of text.
const (
	leadInLength  = 48
	trailerLength = 32
	longestLabel  = 160
)

func (r *reading) findMentions() {
	r.shown = map[amount]bool{}
	for found := range pricetext.All(r.text) {
		if len(r.mentions) == maxMentions {
			break
		}
		at := r.elementAt(found.Start + strings.IndexAny(r.text[found.Start:], "0123456789"))
		if !r.looksLikeMoney(found, at) {
			continue
		}
		if m := (mention{Located: found, amount: found.Decimal(r.expected...), element: at}); leadingDigits(m.amount) <= 12 {
			r.mentions, r.shown[m.amount] = append(r.mentions, m), true
		}
	}
	for from := 0; from < len(r.mentions); {
		to := from + 1
		for to < len(r.mentions) && r.mentions[to].amount == r.mentions[from].amount {
			to++
		}
		for i := from; i < to; i++ {
			r.mentions[i].cues = r.cuesOfElements(i, from-1, to) | r.cuesOfWords(i)
		}
		from = to
	}
	r.markReductions()
	r.pardonLoneOldPrices()
}

// mentionFrom returns the index of the first mention that ends after an offset.
func (r *reading) mentionFrom(offset int) int {
	at, _ := slices.BinarySearchFunc(r.mentions, offset+1, func(m mention, offset int) int { return m.End - offset })
	return at
}

func (r *reading) shows(a amount) bool { return r.shown[a] }

// looksLikeMoney turns down "10 ft" and "5 KM" on a page that does not price in forints or marks,
// and a bare number unless it is all that an element named as a price holds, or is labelled as one.
func (r *reading) looksLikeMoney(found pricetext.Located, at int) bool {
	inPrice := r.elements[at].priceReach > 0
	if found.Symbol != "" {
		first, _ := utf8.DecodeRuneInString(found.Symbol)
		doubtful := unicode.IsLetter(first) && len(found.Symbol) <= 2 && found.Symbol != "kr" && !strings.Contains(found.Symbol, "$")
		return !doubtful || inPrice || slices.Contains(r.expected, r.currencyOf(found.Mention))
	}
	before, after := r.lineAround(found.Start, found.End, leadInLength)
	if strings.HasSuffix(before, ": ") || strings.HasSuffix(before, ":") {
		return len(after) <= 4 && leadIns.ending(before).has(priced)
	}
	dashed := strings.HasSuffix(r.text[:found.End], "-")
	room := 3
	if found.End-found.Start > 3 && isMark(r.text[found.End-3]) { // An unknown symbol may go with it.
		room = 12
	} else { // A whole number deeper in is a quantity or a rating.
		inPrice = r.elements[at].priceReach >= priceLevels-1 && (len(r.textOf(at)) > 2 || r.elements[at].priceReach == priceLevels)
	}
	return dashed && after == "" || inPrice && len(r.textOf(at)) <= found.End-found.Start+room && !strings.HasSuffix(before, "(")
}

// lineAround returns up to so many bytes of the same line on both sides of a stretch of text.
func (o *outline) lineAround(start, end, most int) (before, after string) {
	before, after = o.text[max(start-most, 0):start], o.text[end:min(end+most, len(o.text))]
	after, _, _ = strings.Cut(after, "\n")
	return before[strings.LastIndexByte(before, '\n')+1:], after
}

// bounds returns the text between two mentions, either of which may be off the list.
func (r *reading) bounds(previous, next int) (from, to int) {
	to = len(r.text)
	if previous >= 0 {
		from = r.mentions[previous].End
	}
	if next < len(r.mentions) {
		to = r.mentions[next].Start
	}
	return from, to
}

// cuesOfElements asks the elements around a mention that hold no other amount. A wrapper of two
// amounts, such as "price--with-compare", does not say which is which.
func (r *reading) cuesOfElements(i, previous, next int) (cues cue) {
	const kinds = priced | current | regular | notThePrice | beforeTax | withTax | struck
	m := &r.mentions[i]
	from, to := r.bounds(previous, next)
	if r.elements[m.element].priceReach > 0 {
		cues = priced
	}
	for at, level := m.element, 0; at != 0 && level < 8; at, level = r.parent(at), level+1 {
		e := &r.elements[at]
		alone := (previous < 0 || int(e.from) >= from) && (next == len(r.mentions) || int(e.to) <= to)
		if e.own.has(struck) && layoutOf(e.DataAtom) == cell { // <del> and its like
			cues |= former | struck
		}
		if !alone && level > 0 || e.to-e.from > longestLabel || len(r.within(at, r.headings)) > 0 && level > 1 && !e.own.has(priced) {
			break
		}
		if alone {
			cues |= e.own & kinds
		}
	}
	return cues
}

func (r *reading) cuesOfWords(i int) cue {
	m := &r.mentions[i]
	from, to := r.bounds(i-1, i+1)
	before, after := r.lineAround(m.Start, m.End, longestLabel)
	m.company = len(before) + len(after)
	continues := m.Start-len(before) < from
	before = r.ownLeadIn(m, max(m.Start-len(before), m.Start-leadInLength, from))
	if before == "" && m.Start > from {
		before = r.labelAbove(m, from)
	}
	after = after[:min(len(after), trailerLength, max(to-m.End, 0))]
	trail := trailers.starting(after)
	if m.End+len(after) == to && (trail.has(former) || strings.HasSuffix(strings.TrimSpace(after), ":")) {
		trail = 0 // It leads in the next amount.
	}
	return cuesOfLeadIn(before, continues) | trail
}

// ownLeadIn returns the text from an offset to a mention, less any title or link to the product:
// the words in "Club chair $200" say nothing about the amount.
func (r *reading) ownLeadIn(m *mention, from int) string {
	for at := m.Start - 1; at >= from; {
		piece := r.runAt(at)
		owner := &r.elements[piece.element]
		if own := owner.own | r.elements[owner.parent].own; own.has(titled) && !own.has(priced) && r.elements[m.element].priceReach > owner.priceReach ||
			owner.own.has(linked) && !r.contains(int(piece.element), m.element) {
			from = at + 1
		}
		at = int(piece.from) - 1
	}
	return r.text[min(from, m.Start):m.Start]
}

// cuesOfLeadIn reads the words before an amount, which continue a line if another amount precedes them.
func cuesOfLeadIn(before string, continues bool) cue {
	if before == "" {
		return 0
	}
	lead, nearest := leadIns.in(before), leadIns.ending(before)
	if continues && !strings.Contains(before, ":") { // In "€5 excl. VAT €6" the words belong to the first.
		if trail := trailers.starting(before); trail.has(beforeTax | withTax | perUnit | saving | delivery) {
			lead &^= trail
		}
	}
	switch {
	case lead.has(gratis) && nearest.has(delivery|priced|current|gratis): // Free shipping has no price.
		lead &^= delivery
	case lead.has(threshold) && statements.in(before).has(buy):
		lead &^= threshold
	case nearest.has(current):
		lead &^= saving | former
	}
	return lead | cuesOfSign(before, continues)
}

// labelAbove returns the line before a mention if it is a short label in the same small element.
func (r *reading) labelAbove(m *mention, from int) string {
	label, _ := r.lineAround(m.Start-1, m.Start-1, leadInLength)
	start := m.Start - 1 - len(label)
	if label == "" || start < from || len(label) == leadInLength {
		return ""
	}
	if strings.HasSuffix(label, ":") {
		return label
	}
	owner := r.elementAt(start)
	for at := m.element; at != 0 && int(r.elements[at].to-r.elements[at].from) <= len(label)+m.End-m.Start+trailerLength; at = r.parent(at) {
		if r.contains(at, owner) && !r.region(owner, m.element).has(titled|linked) {
			return label
		}
	}
	return ""
}

// cuesOfSign reads "-$5" as a saving and "+$5" as a surcharge, but "$5 - $9" as a range.
func cuesOfSign(before string, continues bool) cue {
	switch sign := strings.Trim(before, " ("); {
	case sign == "-" && !continues, strings.HasSuffix(before, "(-"), strings.HasSuffix(before, " -"):
		return saving
	case strings.HasSuffix(sign, "+"):
		return conditional
	}
	return 0
}
