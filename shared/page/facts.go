package page

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"lowtide/shared/offer"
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

// buyButtons returns the controls that put the page's own product in the basket.
func (r *reading) buyButtons() (buttons []int) {
	for _, at := range r.buttons[:min(len(r.buttons), 4*maxCandidates)] {
		e := &r.elements[at]
		text := cmp.Or(r.textOf(at), e.attribute("value"))
		control := e.DataAtom == atom.Button || e.DataAtom == atom.Input || e.DataAtom == atom.A
		if e.hidden || e.own.has(disabled) || len(text) > 60 || len(buttons) == 8 {
			continue
		}
		said := statements.in(text)
		if (said.has(buy) || control && e.own.has(buy) && !said.has(outOfStock)) && !r.isAside(at) && !r.placeOf(at).has(furniture) {
			buttons = append(buttons, at)
		}
	}
	return buttons
}

// shownAvailability reads the first short line in a stretch of text that speaks of stock. Beside a
// working buy button, "sold out" is about one size unless its element is named for the stock.
func (r *reading) shownAvailability(from, to, anchor int, canBuy bool) offer.Availability {
	for line := range strings.Lines(r.text[from:to]) {
		start := from
		if from += len(line); len(line) > 90 {
			continue
		}
		said := availabilityIn(statements.in(line))
		if said == "" {
			continue
		}
		at := r.elementAt(start)
		around := r.region(at, anchor)
		if around.has(hidden|choice|elsewhere|furniture) || r.cardAround(at) != r.cardAround(anchor) {
			continue
		}
		if said == offer.InStock || said == offer.Preorder || !canBuy || around.has(stock) && !around.has(linked) && said != offer.QuoteOnly {
			return said
		}
	}
	return ""
}

func availabilityIn(said cue) offer.Availability {
	switch {
	case said.has(preorder):
		return offer.Preorder
	case said.has(backorder):
		return offer.Backorder
	case said.has(outOfStock):
		return offer.OutOfStock
	case said.has(onRequest):
		return offer.QuoteOnly
	case said.has(inStock):
		return offer.InStock
	}
	return ""
}

func conditionIn(text string) offer.Condition {
	switch said := conditions.starting(text) | conditions.in(text)&refurbished; {
	case said.has(refurbished):
		return offer.Refurbished
	case said.has(used):
		return offer.Used
	case said.has(brandNew):
		return offer.New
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

// selectedAvailability reads a text that is known to be about stock, so a count or a yes will do.
func selectedAvailability(text string) offer.Availability {
	said := statements.in(text)
	switch word := strings.ToLower(text); {
	case word == "0" || strings.HasPrefix(word, "0 ") || word == "false" || word == "no":
		return offer.OutOfStock
	case availabilityIn(said) != "":
		return availabilityIn(said)
	case said.has(buy) || leadingDigits(word) > 0 || word == "true" || word == "yes" || word == "available":
		return offer.InStock
	}
	return ""
}
