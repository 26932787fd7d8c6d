package page

import (
	"regexp"
	"strconv"
	"strings"
)

// markReductions finds the old price where only a style sheet crosses it out: it is the higher of two
// amounts that stand side by side.
func (r *reading) markReductions() {
	previous := -1
	for i := range r.mentions {
		if i > 0 {
			promoteReplacement(&r.mentions[i-1], &r.mentions[i])
			promoteReplacement(&r.mentions[i], &r.mentions[i-1])
		}
		if m := &r.mentions[i]; m.cues.has(notThePrice|beforeTax) || r.elements[m.element].hidden || !isPositive(m.amount) {
			continue
		}
		if previous >= 0 {
			r.markReduction(&r.mentions[previous], &r.mentions[i])
		}
		previous = i
	}
}

// promoteReplacement takes the lower amount next to a crossed-out one for a price, whatever it is called.
func promoteReplacement(old, other *mention) {
	if old.cues.has(struck) && max(old.Start-other.End, other.Start-old.End) < 16 && isLess(other.amount, old.amount) {
		other.cues |= priced
	}
}

func (r *reading) markReduction(a, b *mention) {
	between := r.text[a.End:b.Start]
	if len(between) > leadInLength || a.amount == b.amount || a.Symbol != b.Symbol || !r.sideBySide(a, b) {
		return
	}
	if word := strings.TrimSpace(between); word == "-" || word == "to" || word == "~" || word == "bis" {
		b.cues |= undercut
		return
	}
	high, low := a, b
	if isLess(a.amount, b.amount) {
		high, low = b, a
	}
	switch {
	case high.cues.has(current) && !low.cues.has(current), high.cues.has(withTax) && !low.cues.has(withTax):
	case low.cues.has(current) && !high.cues.has(current), r.announcesCut(high, low):
		high.cues |= former
	case strings.Contains(between, ":") && low == b: // A label that is not known may be a condition.
	case high.cues.has(regular) && !low.cues.has(regular):
		high.cues |= former
	default:
		high.cues |= undercut
	}
}

// sideBySide reports whether two mentions share a small element, and are not links or choices.
func (r *reading) sideBySide(a, b *mention) bool {
	at := a.element
	for !r.contains(at, b.element) {
		if at = r.parent(at); r.elements[at].to-r.elements[at].from > 4*longestLabel {
			return b.Start-a.End < 3
		}
	}
	return !r.region(a.element, b.element).has(linked | choice)
}

// pardonLoneOldPrices doubts a class such as "list-price" where no lower price follows from it.
// Themes use one for the only price too.
func (r *reading) pardonLoneOldPrices() {
	for i := range r.mentions {
		if m := &r.mentions[i]; m.cues.has(former) && !m.cues.has(struck) && !r.isSuperseded(m) {
			m.cues = m.cues&^former | undercut
		}
	}
}

var percentage = regexp.MustCompile(`(\d\d?) ?%|% ?(\d\d?)`)

// announcesCut reports whether a percentage near two amounts is the step from one to the other.
func (r *reading) announcesCut(high, low *mention) bool {
	around := r.text[max(min(high.Start, low.Start)-24, 0):min(max(high.End, low.End)+24, len(r.text))]
	parts := percentage.FindStringSubmatch(around)
	if parts == nil {
		return false
	}
	percent, _ := strconv.ParseFloat(parts[1]+parts[2], 64)
	from, _ := strconv.ParseFloat(high.amount, 64)
	to, _ := strconv.ParseFloat(low.amount, 64)
	miss := 100*(1-to/from) - percent
	return miss > -1 && miss < 1
}
