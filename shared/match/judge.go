package match

import (
	"fmt"
	"slices"
	"strings"

	"lowtide/shared/spec"
)

// Judge weighs a pair of listings. Their order does not matter.
func Judge(a, b *Profile) Verdict {
	p := newPair(a, b)
	switch {
	case a.barcode == "" || b.barcode == "":
		return p.judgeText()
	case a.barcode == b.barcode:
		return p.judgeSameBarcode()
	}
	v := Verdict{Score: 1 - barcodeScore, Decision: Distinct, Reason: "barcodes differ: " + a.barcode + " against " + b.barcode, vetoed: true}
	// Makers do give one product a barcode for each market, though far more often it is a variant.
	if p.part.text != "" {
		if text := p.judgeText(); text.Decision == Match {
			v.Score, v.Decision, v.Reason = text.Score*reviewScore, Review, text.Reason+", but "+v.Reason
		}
	}
	return v
}

func (p *pair) judgeSameBarcode() Verdict {
	v := Verdict{Score: barcodeScore, Decision: Match, Reason: "same barcode " + p.sides[0].barcode, basis: byBarcode}
	if contradiction := p.contradiction(); contradiction != "" {
		v.Score, v.Decision, v.vetoed = 0.5, Review, true
		v.Reason += ", but " + contradiction
	}
	return v
}

// contradiction says why two titles cannot both be right about their barcode.
func (p *pair) contradiction() string {
	if veto := p.specs.Veto(true); veto != nil {
		return p.specs.Describe(veto)
	}
	for _, kind := range []*spec.Kind{spec.Pack, spec.Bundle} {
		if f := p.specs.Of(kind); f != nil && f.Relation == spec.OneSided {
			return p.specs.Describe(f)
		}
	}
	short, long := &p.sides[0], &p.sides[1]
	if len(short.terms) >= 3 && !short.sharesAnything() && !long.sharesAnything() && p.brandsAgree() < 1 {
		return "the titles have nothing in common"
	}
	return ""
}

func (s *side) sharesAnything() bool {
	for i := range s.terms {
		if s.cover[i] >= abbreviated && len(s.title().Atoms[s.terms[i].atom].Text) > 1 {
			return true
		}
	}
	return slices.ContainsFunc(s.found, func(found sighting) bool { return found.presence > absent })
}

func (p *pair) judgeText() Verdict {
	score := p.score()
	part := p.part.text
	p.specs.Excuse(p.settledByPart)
	v := Verdict{Score: score, Decision: Distinct, loose: p.looseEnds()}
	switch {
	case part != "":
		v.basis, v.Reason = byPartNumber, "same model number "+strings.ToUpper(part)
	case p.unexplained() == 0:
		v.Reason = "same name and specifications"
	default:
		v.Reason = "similar titles with no conflicting specification"
	}
	if veto := p.specs.Veto(part != ""); veto != nil {
		v.Reason, v.vetoed = p.specs.Describe(veto), p.specs.Veto(true) != nil
		if score >= 0.5 {
			v.Decision = Review
		}
		return v
	}
	if score < reviewScore {
		v.Reason = "the titles are too different"
		return v
	}
	v.Decision = Review
	switch doubt := p.doubt(score); {
	case doubt != "":
		v.Reason = doubt
	case score < p.enough():
		v.Reason += fmt.Sprintf(", but only %.0f%% likely to be the same", 100*score)
	default:
		v.Decision = Match
	}
	return v
}

// settledByPart passes over words such as "case" or "4-pack" where a stated part number and the
// prices show that both shops mean one article. What borrows a part number costs less, or more.
func (p *pair) settledByPart(f spec.Finding) bool {
	either, both := p.part.isStated(), p.part.stated[0] && p.part.stated[1]
	if f.Kind == spec.Accessory {
		return either && p.pricesAgree(2.5) || both && p.pricesAgree(4)
	}
	if f.Kind.Slack > 0 && f.Kind.Family == spec.Amount && p.isFullPartInProse() {
		return true // net in one shop, gross in the other
	}
	return f.Relation == spec.OneSided && both && p.sides[0].Description+p.sides[1].Description != "" && p.pricesAgree(1.5)
}

// looseEnds lets an exact twin win over a listing that merely says less.
func (p *pair) looseEnds() (n int) {
	for _, f := range p.specs.Findings {
		if f.Relation != spec.Agree {
			n++
		}
	}
	return n
}
