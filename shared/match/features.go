package match

import (
	"math"
	"strconv"

	"lowtide/shared/match/model"
	"lowtide/shared/spec"
)

// unknown stands for a feature that has no value, such as the ratio of a missing price.
const unknown = -1

// A vector gathers features. Each is named where it is computed, with the way that it may move the
// score: "+" only up, "-" only down. Names are kept only when asked for.
type vector struct {
	values []float32
	names  *[]string
	prefix string
}

func (v *vector) add(name string, value float32) {
	v.values = append(v.values, value)
	if v.names != nil {
		*v.names = append(*v.names, v.prefix+name)
	}
}

// Features returns the scorer's inputs for a pair.
func Features(a, b *Profile) []float32 { return newPair(a, b).features(nil) }

// FeatureNames names the values of Features.
func FeatureNames() []string {
	var names []string
	blank := PrepareFor(&model.Model{}, Listing{})
	newPair(blank, blank).features(&names)
	return names
}

func (p *pair) features(names *[]string) []float32 {
	v := &vector{values: make([]float32, 0, 160), names: names}
	p.titleFeatures(v)
	p.specFeatures(v)
	p.detailFeatures(v)
	for i, prefix := range [2]string{"short_", "long_"} {
		v.prefix = prefix
		p.sides[i].coverFeatures(v)
		p.sides[i].leftoverFeatures(v)
		p.sides[i].nameFeatures(v)
		p.sides[i].codeFeatures(v)
		p.sides[i].detailFeatures(v)
	}
	return v.values
}

func (p *pair) titleFeatures(v *vector) {
	var shared, evidence, rarest, rareShared, numbers, keptShared, keptMissing, against float32
	var squares [2]float32
	for i := range p.sides {
		s := &p.sides[i]
		for j := range s.terms {
			t := &s.terms[j]
			squares[i] += t.Rarity * t.Rarity
			if s.cover[j] < restated {
				against += t.Missing
				keptMissing += t.Kept * t.Kept
			}
			if i > 0 || s.cover[j] != verbatim {
				continue
			}
			shared, evidence, rarest = shared+t.Rarity*t.Rarity, evidence+t.Shared, max(rarest, t.Rarity)
			keptShared += t.Kept * t.Kept
			rareShared += flag(t.Rarity > 0.7)
			numbers += flag(s.title().Atoms[t.atom].Number) * t.Rarity
		}
	}
	a, b := p.sides[0].Profile, p.sides[1].Profile
	v.add("cosine", ratio(shared, float32(math.Sqrt(float64(squares[0]*squares[1])))))
	v.add("shared_weight", shared)
	v.add("shared_rarest", rarest)
	v.add("shared_rare", rareShared)
	v.add("shared_numbers", numbers)
	v.add("evidence_for", evidence)
	v.add("evidence_against", against)
	v.add("evidence", evidence+against)
	v.add("kept_share", ratio(keptShared, keptShared+keptMissing))
	v.add("trigram_dice", ratio(2*a.trigrams.common(&b.trigrams), a.trigrams.common(&a.trigrams)+b.trigrams.common(&b.trigrams)))
	v.add("longest_run", p.longestRun())
	v.add("swapped_words", p.swapped(false))
	v.add("swapped_numbers", p.swapped(true))
	start, share := p.rivalry()
	v.add("rival_start", start)
	v.add("rival_share", share)
	v.add("telling", float32(p.telling))
	v.add("prose", float32(p.prose))
	v.add("leftover_both", min(p.sides[0].leftoverWeight(), p.sides[1].leftoverWeight()))
}

// longestRun is the length in letters of the longest run of atoms that the titles share.
func (p *pair) longestRun() float32 {
	a, b, longest := p.sides[0].title().Atoms, p.sides[1].title().Atoms, 0
	for i := range a {
		for j := range b {
			length := 0
			for k := 0; i+k < len(a) && j+k < len(b) && a[i+k].Hash == b[j+k].Hash; k++ {
				length += len(a[i+k].Text)
			}
			longest = max(longest, length)
		}
	}
	return float32(longest)
}

// swapped counts the places where the titles have different atoms beside the same neighbour.
func (p *pair) swapped(numbers bool) (n float32) {
	a, b := &p.sides[0], &p.sides[1]
	left, right := a.title().Atoms, b.title().Atoms
	for i := range a.terms {
		x := a.terms[i].atom
		if a.cover[i] > inDetails || left[x].Number != numbers {
			continue
		}
		for j := range b.terms {
			y := b.terms[j].atom
			if b.cover[j] > inDetails || right[y].Number != numbers {
				continue
			}
			n += flag(x > 0 && y > 0 && left[x-1].Hash == right[y-1].Hash) + flag(x+1 < len(left) && y+1 < len(right) && left[x+1].Hash == right[y+1].Hash)
		}
	}
	return n
}

// rivalry measures the most alike of the codes that each listing has and the other lacks.
func (p *pair) rivalry() (start, share float32) {
	a, b := &p.sides[0], &p.sides[1]
	start, share = unknown, unknown
	for i := range a.codes {
		for j := range b.codes {
			if a.found[i].presence <= stemOnly && b.found[j].presence <= stemOnly {
				if head, part := overlap(a.codes[i].text, b.codes[j].text); part > share {
					start, share = head, part
				}
			}
		}
	}
	return start, share
}

var familyNames = func() (names [spec.Families][4]string) {
	for family := range names {
		id := "spec" + strconv.Itoa(family)
		names[family] = [4]string{id + "_conflicts-", id + "_agree", id + "_short_extra", id + "_long_extra"}
	}
	return names
}()

func (p *pair) specFeatures(v *vector) {
	var counts [spec.Families][4]float32
	var conflicts, firm, agreed float32
	for _, f := range p.specs.Findings {
		switch f.Relation {
		case spec.Conflict:
			counts[f.Kind.Family][0]++
			conflicts, firm = conflicts+1, firm+flag(f.Kind.Firm)
		case spec.Agree:
			counts[f.Kind.Family][1]++
			agreed++
		case spec.Partial, spec.OneSided:
			counts[f.Kind.Family][2] += flag(f.Extra[0])
			counts[f.Kind.Family][3] += flag(f.Extra[1])
		}
	}
	for family := range counts {
		for i, name := range familyNames[family] {
			v.add(name, counts[family][i])
		}
	}
	v.add("conflicts-", conflicts)
	v.add("firm_conflicts-", firm)
	v.add("agreements", agreed)
	v.add("shared_part+", float32(len(p.part.text)))
	v.add("vetoed-", flag(p.specs.Veto(p.part.text != "") != nil))
	v.add("doubted-", flag(p.specs.Doubt(p.part.text != "") != nil))
}

func (p *pair) detailFeatures(v *vector) {
	a, b := p.sides[0].Profile, p.sides[1].Profile
	gap, level := float32(unknown), float32(unknown)
	if apart, known := p.priceGap(); known {
		left, _ := a.logPrice()
		right, _ := b.logPrice()
		gap, level = float32(apart), float32(min(left, right))
	}
	v.add("price_gap", gap)
	v.add("price_level", level)

	alike := float32(unknown)
	if a.MPN != "" && b.MPN != "" && len(a.codes) > 0 && len(b.codes) > 0 {
		_, alike = overlap(a.codes[0].text, b.codes[0].text)
	}
	v.add("mpn_alike", alike)

	v.add("brands_agree", p.brandsAgree())
	v.add("description_dice", ratio(2*a.described.common(&b.described), a.described.common(&a.described)+b.described.common(&b.described)))
}

func ratio(part, whole float32) float32 {
	if whole == 0 {
		return unknown
	}
	return part / whole
}

func flag(set bool) float32 {
	if set {
		return 1
	}
	return 0
}
