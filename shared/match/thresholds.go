package match

import (
	"slices"

	"lowtide/shared/spec"
)

// The least score for each decision. A merge has to pass every rule as well, so the less that a
// pair leaves unexplained, the lower the score it needs.
const (
	reviewScore = 0.2
	// tidyScore is enough when every word of both names is accounted for.
	tidyScore = 0.3
	// fullPartScore and untidyScore are needed when a long or a short code must excuse some words.
	fullPartScore = 0.8
	untidyScore   = 0.85
	sureScore     = 0.95
	// certainScore excuses words that no rule explains, in titles that differ throughout.
	certainScore = 0.96
)

// The scores of pairs whose identifiers agree.
const (
	brandAndPartScore = 0.5
	barcodeScore      = 0.999
)

// enough is the score that a pair without doubts needs.
func (p *pair) enough() float64 {
	a, b := &p.sides[0], &p.sides[1]
	// Software and books come in editions that titles leave out, so a bare name is weak evidence.
	bare := !slices.ContainsFunc(p.specs.Findings, func(f spec.Finding) bool { return f.Relation == spec.Agree && f.Kind.Physical() })
	_, priced := p.priceGap()
	tidy := p.unexplained() == 0
	switch {
	case p.part.isStated() || p.part.identity && !priced:
		return tidyScore
	case p.corroborated() || a.statesCode() != b.statesCode() && p.unexplained() == 1:
		return untidyScore
	case bare && (a.Brand == "") != (b.Brand == ""),
		priced && !p.pricesAgree(2) && a.title().Squashed != b.title().Squashed,
		tidy && p.part.text == "" && !p.specs.Strict() && p.differsIn(spec.Colour):
		return sureScore
	case tidy:
		return tidyScore
	case len(p.part.text) >= fullPartLength:
		return fullPartScore
	case p.part.text != "":
		return untidyScore
	}
	return sureScore
}

func (p *pair) unexplained() int { return len(p.sides[0].unexplained) + len(p.sides[1].unexplained) }

// score lets a brand with its part number stand even when the titles, being in two languages or
// missing, say nothing.
func (p *pair) score() float64 {
	score := p.sides[0].model.Probability(p.features(nil))
	if a, b := p.sides[0].mpn(), p.sides[1].mpn(); a != nil && b != nil && a.text == b.text && p.brandsAgree() == 1 && p.specs.Veto(true) == nil {
		return max(score, brandAndPartScore)
	}
	return score
}
