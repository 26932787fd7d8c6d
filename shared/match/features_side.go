package match

import (
	"strings"

	"lowtide/shared/spec"
	"lowtide/shared/spec/words"
)

// coverFeatures say how much of this title the other listing has.
func (s *side) coverFeatures(v *vector) {
	var total, inTitle, loosely, anywhere, early, earlyFound, numbers, numbersFound, names, namesFound, kept, keptFound float32
	for i := range s.terms {
		t, found := &s.terms[i], flag(s.cover[i] >= restated)
		total, inTitle = total+t.Rarity, inTitle+found*t.Rarity
		loosely += flag(s.cover[i] >= abbreviated) * t.Rarity
		anywhere += flag(s.cover[i] >= inDetails) * t.Rarity
		nearness := t.Rarity / float32(2+i)
		early, earlyFound = early+nearness, earlyFound+found*nearness
		kept, keptFound = kept+t.Kept*t.Kept, keptFound+found*t.Kept*t.Kept
		if s.title().Atoms[t.atom].Number {
			numbers, numbersFound = numbers+1, numbersFound+found
		}
		if s.sheet.Roles[t.atom] == spec.Name {
			names, namesFound = names+t.Rarity, namesFound+found*t.Rarity
		}
	}
	v.add("terms", float32(len(s.terms)))
	v.add("weight", total)
	v.add("covered", ratio(inTitle, total))
	v.add("covered_loosely", ratio(loosely, total))
	v.add("covered_anywhere", ratio(anywhere, total))
	v.add("covered_early", ratio(earlyFound, early))
	v.add("covered_kept", ratio(keptFound, kept))
	v.add("covered_numbers", ratio(numbersFound, numbers))
	v.add("covered_names", ratio(namesFound, names))
	v.add("trigrams_covered", ratio(s.trigrams.common(&s.other.trigrams), s.trigrams.common(&s.trigrams)))
}

// leftoverFeatures describe the terms that the other listing lacks.
func (s *side) leftoverFeatures(v *vector) {
	var rarest, against, worst, mostKept, numbers, bareNumbers, names, letters, inside float32
	first, lastFound := float32(30), 0
	for i := range s.terms {
		if s.cover[i] >= abbreviated {
			lastFound = i
		}
	}
	for i := range s.terms {
		if s.cover[i] >= abbreviated {
			continue
		}
		t := &s.terms[i]
		atom, isName := &s.title().Atoms[t.atom], s.sheet.Roles[t.atom] == spec.Name
		first, rarest = min(first, float32(i)), max(rarest, t.Rarity)
		against, worst, mostKept = against+t.Missing, min(worst, t.Missing), max(mostKept, t.Kept)
		numbers += flag(atom.Number)
		bareNumbers += flag(atom.Number && isName && len(atom.Text) <= 3)
		names += flag(!atom.Number && isName && len(atom.Text) > 2)
		letters += flag(!atom.Number && isName && len(atom.Text) <= 2)
		inside += flag(i < lastFound) * t.Kept
	}
	v.add("unexplained-", float32(len(s.unexplained)))
	v.add("first_leftover", first)
	v.add("leftover_rarest", rarest)
	v.add("leftover_against", against)
	v.add("leftover_worst", worst)
	v.add("leftover_most_kept", mostKept)
	v.add("leftover_numbers", numbers)
	v.add("leftover_bare_numbers", bareNumbers)
	v.add("leftover_names", names)
	v.add("leftover_letters", letters)
	v.add("leftover_inside", inside)
	v.add("leftover_weight", s.leftoverWeight())
}

func (s *side) leftoverWeight() (weight float32) {
	for i := range s.terms {
		if t := &s.terms[i]; s.cover[i] == missing && s.sheet.Roles[t.atom] < spec.Filler {
			weight += t.Rarity * t.Kept
		}
	}
	return weight
}

// nameFeatures look at the parts of the name that tell most: its brand, its start and its numbers.
func (s *side) nameFeatures(v *vector) {
	var brandFound, brandMissing, numberFound, numberMissing, head, headFound, glued, gluedFound float32
	title := s.title()
	for i := range s.terms {
		t, found, lacking := &s.terms[i], flag(s.cover[i] >= abbreviated), flag(s.cover[i] == missing)
		brandFound, brandMissing = max(brandFound, found*t.Leads), max(brandMissing, lacking*t.Leads)
		if s.sheet.Roles[t.atom] != spec.Name {
			continue
		}
		atom := &title.Atoms[t.atom]
		digits := flag(atom.Number) * float32(len(atom.Text))
		numberFound, numberMissing = max(numberFound, found*digits), max(numberMissing, lacking*digits)
		if head < 3 && t.Leads < 0.3 {
			head, headFound = head+1, headFound+found
		}
		if atom.Gap < words.Space {
			glued, gluedFound = glued+1, gluedFound+flag(strings.Contains(s.other.title().Squashed, title.Span(t.atom-1, t.atom+1)))
		}
	}
	v.add("brand_word_found", brandFound)
	v.add("brand_word_missing", brandMissing)
	v.add("number_found", numberFound)
	v.add("number_missing", numberMissing)
	v.add("head_found", ratio(headFound, head))
	v.add("glued_found", gluedFound)
	v.add("glued_missing", glued-gluedFound)
}

func (s *side) codeFeatures(v *vector) {
	var longest [exact + 1]float32
	var lacking, tail, length, evidence float32
	first, ofLongest, mpn := float32(unknown), float32(unknown), float32(unknown)
	for i := range s.codes {
		c, found := &s.codes[i], s.found[i]
		if c.to == 0 {
			mpn = float32(found.presence)
		} else if first == unknown {
			first = float32(found.presence)
		}
		size := float32(len(c.text))
		if size > length {
			length, ofLongest = size, float32(found.presence)
		}
		if !c.foreign || found.presence == absent {
			longest[found.presence] = max(longest[found.presence], size)
		}
		evidence = max(evidence, flag(found.presence == exact)*c.Shared)
		lacking += flag(found.presence == absent)
		tail = max(tail, float32(len(found.ours)+len(found.theirs)))
	}
	v.add("code_evidence", evidence)
	v.add("codes", float32(len(s.codes)))
	v.add("codes_absent", lacking)
	v.add("code_exact+", longest[exact])
	v.add("code_extended", longest[extended])
	v.add("code_shortened", longest[shortened])
	v.add("code_stem", longest[stemOnly])
	v.add("code_described", longest[described])
	v.add("code_absent", longest[absent])
	v.add("code_tail", tail)
	v.add("first_code", first)
	v.add("longest_code", ofLongest)
	v.add("mpn", mpn)
}

func (s *side) detailFeatures(v *vector) {
	brand := float32(unknown)
	if len(s.brand.Atoms) > 0 {
		brand = flag(s.brandFound())
	}
	v.add("brand_found", brand)
	v.add("description_length", float32(len(s.description.Atoms)))
	v.add("for_other", flag(s.sheet.Fits < len(s.title().Atoms)))
}
