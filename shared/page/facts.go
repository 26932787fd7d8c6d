package page

import (
	"strings"
	"unicode/utf8"
)

// fact is a value that the page gives a label, as in "Item no.: 4711".
type fact struct {
	label    cue
	value    string
	nearness float64
}

// findFacts reads the labelled values that are about the product. A value follows its label on the
// same line or on the next.
func (r *reading) findFacts() (facts []fact) {
	offset := 0
	for line := range strings.Lines(r.text) {
		start := offset
		if offset += len(line); len(line) > longestLabel || len(facts) >= maxCandidates {
			continue
		}
		found := labels.in(line)
		if found == 0 {
			continue
		}
		at := r.elementAt(start)
		if r.isAside(at) || !found.has(skuLabel) && r.placeOf(at).has(furniture) {
			continue
		}
		line = r.withColon(strings.TrimSpace(line), r.textOf(at), offset)
		for _, f := range factsIn(line, found) {
			f.nearness = r.nearness(start)
			facts = append(facts, f)
		}
	}
	return facts
}

// withColon rewrites a label that is an element of its own, in a cell or on a line, as "label: value".
func (r *reading) withColon(line, opening string, nextLine int) string {
	value, opens := strings.CutPrefix(line, opening)
	if !opens || len(opening) > leadInLength || labels.whole(opening) == 0 || hasDigit(strings.TrimRight(opening, "13: ")) {
		return line
	}
	if value = strings.Trim(value, ": "); value == "" {
		_, value = r.lineAround(nextLine, nextLine, longestLabel)
	}
	return strings.TrimRight(opening, ": ") + ": " + value
}

func factsIn(line string, found cue) (facts []fact) {
	if found.has(brandLabel | conditionLabel) {
		name, value, parted := strings.Cut(line, ":")
		if label := labels.whole(name) & (brandLabel | conditionLabel); label != 0 && parted {
			return []fact{{label: label, value: strings.Trim(value, ": ")}}
		}
	}
	if name, value, _ := strings.Cut(line, ":"); isSpacedCode(value) && labelBefore(name+":", value) != 0 {
		return []fact{{label: labelBefore(name+":", value), value: strings.TrimSpace(value)}}
	}
	for at, from := 0, 0; at < len(line); {
		length := strings.IndexFunc(line[at:]+" ", func(r rune) bool { return !isCodeRune(r) })
		word, before := strings.TrimRight(line[at:at+length], "./-"), line[from:at]
		if isCode(word) && labels.whole(word) == 0 {
			if label := labelBefore(before, word); label != 0 {
				facts = append(facts, fact{label: label, value: word})
			}
			from = at + length
		}
		_, size := utf8.DecodeRuneInString(line[at+length:])
		at += length + size
	}
	return facts
}

// isSpacedCode is true of "AB 123" and "401 225 07", whose first word alone would not be unique.
func isSpacedCode(text string) bool {
	words := strings.Fields(text)
	if len(words) < 2 || len(words) > 4 || len(text) > 24 || !hasDigit(words[len(words)-1]) || labels.in(text) != 0 {
		return false
	}
	return !strings.ContainsFunc(text, func(r rune) bool { return r != ' ' && !isCodeRune(r) })
}

// labelBefore returns the label that ends a text. Running text such as "use code SAVE10" has none.
func labelBefore(before, value string) cue {
	label, parted := labels.ending(before), strings.ContainsAny(before[max(len(before)-3, 0):], ":#.")
	if !parted && (labels.whole(before[strings.LastIndexAny(before, "|(,")+1:]) == 0 || !hasDigit(value) || len(value) < 3) {
		return 0
	}
	if otherCodes.in(before) != 0 {
		return 0
	}
	return label &^ (brandLabel | conditionLabel)
}

func valueOf(facts []fact, label cue, read func(string) string) string {
	for _, f := range facts {
		if f.label.has(label) && read(f.value) != "" {
			return read(f.value)
		}
	}
	return ""
}

// shownImage returns the first picture in a gallery, else the first that bears the product's name.
func (r *reading) shownImage() (named string) {
	for _, at := range r.images[:min(len(r.images), maxCandidates)] {
		e := &r.elements[at]
		if around := r.region(at, r.anchor); around.has(furniture) || r.cardAround(at) != nil {
			continue
		} else if around.has(gallery) && imageSource(e.Node) != "" {
			return imageSource(e.Node)
		}
		if named == "" && r.likeness(e.attribute("alt")) >= sameProduct {
			named = imageSource(e.Node)
		}
	}
	return named
}
