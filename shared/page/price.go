package page

import (
	"cmp"
	"slices"

	"lowtide/shared/money"
)

// The weights of evidence for an amount being the price. It is given only if they reach enough.
const (
	enough = 5.0

	// unseenBase is where an amount starts that only embedded data states.
	unseenBase  = 2.0
	fromMarkup  = 4.0
	fromTags    = 3.0
	fromState   = 3.0
	fromScripts = 1.0
	fromSummary = 1.5
	fromRange   = 2.0
	mostClaimed = 5.0

	nearTitle     = 3.5
	nearButton    = 1.5
	firstAfterIt  = 1.0
	inTheTitle    = -3.0
	eachRepeat    = 0.3
	standingAlone = 1.0
)

// cueWeights add up for each cue that a mention has.
var cueWeights = []struct {
	cue    cue
	weight float64
}{
	{priced, 2}, {current, 1}, {withTax, 0.5}, {regular, -0.3}, {undercut, -2.5}, {beforeTax, -3}, {perUnit, -4.5}, {notThePrice &^ perUnit, -7},

	{elsewhere, -4}, {furniture, -2.5}, {hidden, -3}, {choice, -2}, {linked, -2.5},
}

// candidate is an amount that may be the price.
type candidate struct {
	amount   amount
	currency money.Currency
	// shown is the best place where the page shows it, with that place's score, or nil.
	shown   *mention
	seen    float64
	repeats int
	claimed float64
	// disowned is true if the product's own part of the page shows it as something else.
	disowned bool
}

func (c *candidate) score() float64 {
	switch {
	case c.shown != nil && c.seen > unseenBase:
		return c.seen + c.claimed + eachRepeat*float64(min(c.repeats-1, 3))
	case c.disowned:
		return 0
	}
	return unseenBase + c.claimed
}

// ballot collects the candidates in the order in which they come up, which settles ties.
type ballot struct {
	candidates []*candidate
	byAmount   map[amount]*candidate
}

func (b *ballot) candidate(a amount) *candidate {
	if b.byAmount[a] == nil {
		b.byAmount[a] = &candidate{amount: a}
		b.candidates = append(b.candidates, b.byAmount[a])
	}
	return b.byAmount[a]
}

// claim counts one kind of embedded data once for each amount that it states.
func (b *ballot) claim(weight float64, offers []stated) {
	counted := map[amount]bool{}
	for _, s := range offers {
		if !isPositive(s.Price) || counted[s.Price] {
			continue
		}
		c, worth := b.candidate(s.Price), weight
		if s.from {
			worth = min(worth, fromRange)
		}
		c.claimed, c.currency = min(c.claimed+worth, mostClaimed), cmp.Or(c.currency, s.Currency)
		counted[s.Price] = true
	}
}

func offersIn(products []product) (offers []stated) {
	for _, p := range products {
		offers = append(append(offers, p.variants...), p.stated)
	}
	return offers
}

// choosePrice weighs every amount that the page shows or states. It returns nil rather than guess.
func (r *reading) choosePrice(s subject, buttons []int) *candidate {
	b := ballot{byAmount: map[amount]*candidate{}}
	b.claim(fromMarkup, offersIn(s.markup))
	b.claim(fromTags, []stated{s.tags})
	b.claim(fromState, offersIn(s.state))
	b.claim(fromScripts, s.loose)
	b.claim(fromSummary, r.summarized())
	first := r.anchor != 0
	for i := range r.mentions {
		m := &r.mentions[i]
		if !isPositive(m.amount) || r.cardAround(m.element) != nil {
			continue
		}
		cues := m.cues | r.placeOf(m.element)
		c, score := b.candidate(m.amount), r.scoreOf(m, cues, buttons)
		if first && m.element >= r.anchor && !cues.has(notThePrice|hidden|elsewhere|undercut|beforeTax|linked) && m.company < longestLabel {
			score, first = score+firstAfterIt*r.nearness(m.Start), false
		}
		if cues.has(former|instalment) && !cues.has(elsewhere|hidden) && r.nearness(m.Start) > 0.4 {
			c.disowned = c.disowned || r.isSuperseded(m)
		}
		if score > unseenBase {
			c.repeats++
		}
		if c.shown == nil || score > c.seen {
			c.shown, c.seen = m, score
		}
	}
	if len(b.candidates) == 0 {
		return nil
	}
	best := slices.MaxFunc(b.candidates, func(a, b *candidate) int { return cmp.Compare(a.score(), b.score()) })
	if best.score() < enough {
		return nil
	}
	if best.seen <= unseenBase {
		best.shown = nil
	}
	return best
}

// isSuperseded reports whether the price that replaces an old one, or that an instalment is part of,
// stands beside it.
func (r *reading) isSuperseded(old *mention) bool {
	return r.beside(old, func(m *mention) bool {
		return !m.cues.has(notThePrice|beforeTax) && !r.placeOf(m.element).has(furniture) && isPositive(m.amount) && isLess(m.amount, old.amount) == old.cues.has(former) && m.amount != old.amount
	}) != ""
}

func (r *reading) placeOf(at int) cue {
	return r.region(at, r.anchor) & (elsewhere | furniture | hidden | choice | linked)
}

func (r *reading) scoreOf(m *mention, cues cue, buttons []int) float64 {
	score := weigh(m, cues) + nearTitle*r.nearness(m.Start)
	if r.anchor != 0 && r.contains(r.anchor, m.element) && !cues.has(priced) {
		score += inTheTitle
	}
	closest := 0.0
	for _, at := range buttons {
		offset := int(r.elements[at].from)
		closest = max(closest, 1/(1+float64(max(offset-m.End, 2*(m.Start-offset), 0))/300))
	}
	return score + nearButton*closest
}

// weigh scores a mention by how it looks, wherever it stands.
func weigh(m *mention, cues cue) (score float64) {
	for _, w := range cueWeights {
		if cues.has(w.cue) {
			score += w.weight
		}
	}
	if m.Symbol != "" {
		score++
	}
	switch {
	case m.company <= 40:
		score += standingAlone
	case m.company > 120 && !cues.has(priced):
		score -= 2
	}
	return score
}

// currencyFor lets the symbol beside the shown price overrule what the data claims.
func (r *reading) currencyFor(c *candidate) money.Currency {
	if c.shown == nil {
		return cmp.Or(c.currency, r.bareCurrency())
	}
	if c.currency != "" && (c.shown.Symbol == "" || slices.Contains(c.shown.Currencies(), c.currency)) {
		return c.currency
	}
	return r.currencyOf(c.shown.Mention)
}

// beside returns the nearest visible amount that stands with the price and passes a test.
func (r *reading) beside(price *mention, fits func(*mention) bool) amount {
	const reach = 200
	at := r.mentionFrom(price.Start)
	for _, i := range [...]int{at - 1, at + 1, at - 2, at + 2, at - 3, at + 3} {
		if i < 0 || i >= len(r.mentions) {
			continue
		}
		m := &r.mentions[i]
		near := max(m.Start-price.End, price.Start-m.End) <= reach && (m.cues.has(priced) || m.company < 120) && r.cardAround(m.element) == r.cardAround(price.element)
		if near && fits(m) && !r.region(m.element, price.element).has(hidden|furniture|elsewhere) {
			return m.amount
		}
	}
	return ""
}

func (r *reading) listPriceBeside(price *mention) amount {
	return r.beside(price, func(m *mention) bool { return m.cues.has(former|undercut) && isLess(price.amount, m.amount) })
}

// shippingBeside takes only "+ $4.99 shipping". Other amounts near the word are mostly thresholds.
func (r *reading) shippingBeside(price *mention) amount {
	return r.beside(price, func(m *mention) bool {
		_, after := r.lineAround(m.Start, m.End, trailerLength)
		return m.Start > price.Start && m.Symbol == price.Symbol && !m.cues.has(threshold) && trailers.starting(after).has(delivery)
	})
}
