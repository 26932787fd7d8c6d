package page

import (
	"cmp"
	"strings"

	"golang.org/x/net/html/atom"

	"lowtide/shared/offer"
)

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
// working buy button, "sold out" is about one size unless it is labelled as the stock.
func (r *reading) shownAvailability(from, to, anchor int, canBuy bool) offer.Availability {
	for from < to {
		at, start := r.elementAt(from), from
		from = r.nextRun(from)
		before, after := r.lineAround(start, start, longestLabel)
		if len(before)+len(after) > 90 {
			continue
		}
		said := availabilityIn(statements.in(r.text[start:from]))
		if said == "" {
			continue
		}
		around := r.region(at, anchor) | statements.in(before+after)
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
