package match

import (
	"cmp"
	"hash/fnv"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"lowtide/shared/spec"
)

const maxCodeKeys = 4

// Keys returns the hashes under which a listing is stored and its candidates are found. They are
// made so that few products share one, however large the catalogue: a barcode, a model number, the
// whole name, or two of its rarest words. The most telling come first.
func (p *Profile) Keys() []int64 {
	if p.keys == nil {
		p.keys = p.makeKeys()
	}
	return p.keys
}

func (p *Profile) makeKeys() []int64 {
	keys := make([]int64, 0, 10)
	add := func(key int64) {
		if !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	if p.barcode != "" {
		add(BarcodeKey(p.barcode))
	}
	for _, stem := range p.stems() {
		add(hashKey("code", stem))
	}
	if len(p.terms) == 0 {
		return keys
	}
	names := p.names()
	// Sums do not depend on the order of the words.
	var whole int64
	for _, name := range names {
		whole += spread(name.Hash)
	}
	tier := p.factsKey(func(k *spec.Kind) bool { return k.Family == spec.Tier })
	chosen := p.factsKey(func(k *spec.Kind) bool { return k == spec.Capacity || k == spec.Pack || k.Family == spec.Amount })
	colour := p.factsKey(func(k *spec.Kind) bool { return k == spec.Colour })
	add(whole + p.factsKey(func(k *spec.Kind) bool { return k.Firm || k.Alone == spec.Selects }))
	add(whole + tier + chosen + colour)
	add(whole + tier + chosen)
	if first := &p.terms[0]; slices.Contains(names, first) && (len(names) > 1 || tier != 0) { // a brand that other shops leave out
		add(whole - spread(first.Hash) + tier + chosen)
	}
	if len(names) > 1 {
		add(spread(names[0].Hash) + spread(names[1].Hash) + tier)
	}
	if len(names) > 2 {
		add(spread(names[0].Hash) + spread(names[2].Hash) + tier)
		add(spread(names[1].Hash) + spread(names[2].Hash) + tier)
	}
	return keys
}

// BarcodeKey is the key of a barcode in its 14-digit form.
func BarcodeKey(barcode string) int64 { return hashKey("gtin", barcode) }

// stems lists the model numbers without their last letters, stated ones first, then the longest.
func (p *Profile) stems() []string {
	codes := slices.Clone(p.codes)
	slices.SortStableFunc(codes, func(a, b code) int {
		return cmp.Or(cmp.Compare(flag(b.stated), flag(a.stated)), len(b.stem)-len(a.stem))
	})
	var stems []string
	for _, c := range codes {
		switch {
		case c.foreign || len(c.text) < 4 && !c.stated:
		case len(c.stem) < 4:
			stems = append(stems, c.text)
		default:
			stems = append(stems, c.stem)
			if number := strings.TrimLeftFunc(c.stem, unicode.IsLetter); len(number) >= 5 && number != c.stem {
				stems = append(stems, number)
			}
		}
	}
	if kind := p.sheet.Category.Identity; kind != nil && p.sheet.Has(kind) {
		stems = slices.Insert(stems, 0, kind.Name+p.sheet.Value(kind))
	}
	return stems[:min(len(stems), maxCodeKeys)]
}

// names lists the terms that no rule knows, rarest first.
func (p *Profile) names() []*term {
	var names []*term
	for i := range p.terms {
		if t := &p.terms[i]; p.sheet.Roles[t.atom] == spec.Name {
			names = append(names, t)
		}
	}
	slices.SortFunc(names, func(a, b *term) int {
		return cmp.Or(cmp.Compare(b.Rarity*b.Kept, a.Rarity*a.Kept), cmp.Compare(a.Hash, b.Hash))
	})
	return names
}

func (p *Profile) factsKey(wanted func(*spec.Kind) bool) (sum int64) {
	for _, f := range p.sheet.Facts {
		if wanted(f.Kind) {
			sum += hashKey(f.Kind.Name, f.Text+strconv.Itoa(int(math.Round(f.Value()))))
		}
	}
	return sum
}

func hashKey(kind, text string) int64 {
	hash := fnv.New64a()
	hash.Write([]byte(kind + ":" + text))
	return int64(hash.Sum64())
}

func spread(hash uint32) int64 { return hashKey("word", strconv.Itoa(int(hash))) }
