package model

import (
	"maps"
	"math"
	"slices"
)

// Word is what training has shown about a word.
type Word struct {
	// Rarity runs from 0, in every title, to 1, too rare to be listed.
	Rarity float32
	// Kept is how often both titles of a true pair have the word when one of them does.
	Kept float32
	// Leads is how often it starts the titles that have it, as a brand does.
	Leads float32
	// Shared and Missing are the evidence, in log odds, when both titles have it or only one.
	Shared, Missing float32
}

// Lexicon maps hashes to words. It holds no text, and no word that few titles have.
type Lexicon struct {
	Hashes []uint32
	Words  []Word
}

// Term is a word's hash, and the hash of its shape, such as "three digits", which stands in for a
// word that is not listed.
type Term struct{ Hash, Shape uint32 }

// Lookup returns what is known of a term.
func (l *Lexicon) Lookup(term Term) Word {
	if i, found := slices.BinarySearch(l.Hashes, term.Hash); found {
		return l.Words[i]
	}
	if i, found := slices.BinarySearch(l.Hashes, term.Shape); found {
		return l.Words[i]
	}
	return Word{Rarity: 1}
}

const (
	minTitles = 4
	// priorPairs is how many pairs it takes for a word's own record to weigh as much as its shape's.
	priorPairs = 6
)

// Tally gathers the counts that make a Lexicon.
type Tally struct {
	titles float64
	words  map[uint32]*record
}

type record struct {
	shape       uint32
	titles, led float64
	// seen and shared count pairs that are different products, then the same.
	seen, shared [2]float64
}

func (t *Tally) record(term Term) *record {
	if t.words == nil {
		t.words = map[uint32]*record{}
	}
	if t.words[term.Hash] == nil {
		t.words[term.Hash] = &record{shape: term.Shape}
	}
	return t.words[term.Hash]
}

// AddTitle counts the distinct terms of a title.
func (t *Tally) AddTitle(terms []Term) {
	t.titles++
	for i, term := range terms {
		t.record(term).titles++
		if i == 0 {
			t.record(term).led++
		}
	}
}

// AddPair counts a term of one title of a labelled pair.
func (t *Tally) AddPair(term Term, shared, same bool) {
	label := 0
	if same {
		label = 1
	}
	r := t.record(term)
	if shared { // the other title counts it too
		r.seen[label] += 0.5
		r.shared[label] += 0.5
	} else {
		r.seen[label]++
	}
}

// Lexicon turns the counts into statistics.
func (t *Tally) Lexicon() Lexicon {
	shapes := map[uint32]*record{}
	for _, r := range t.words {
		if shapes[r.shape] == nil {
			shapes[r.shape] = &record{}
		}
		for label := range 2 {
			if r.titles < 10*minTitles {
				shapes[r.shape].seen[label] += r.seen[label]
				shapes[r.shape].shared[label] += r.shared[label]
			}
		}
	}
	even, words := [2]float64{0.2, 0.5}, map[uint32]Word{}
	for hash, shape := range shapes {
		words[hash] = newWord(1, 0, shape.rates(even))
	}
	for hash, r := range t.words {
		if r.titles >= minTitles {
			words[hash] = newWord(math.Log(t.titles/r.titles)/math.Log(t.titles/(minTitles-1)), r.led/(r.titles+2), r.rates(shapes[r.shape].rates(even)))
		}
	}
	lexicon := Lexicon{Hashes: slices.Sorted(maps.Keys(words))}
	for _, hash := range lexicon.Hashes {
		lexicon.Words = append(lexicon.Words, words[hash])
	}
	return lexicon
}

func (r *record) rates(prior [2]float64) (rates [2]float64) {
	for label := range rates {
		rates[label] = (r.shared[label] + priorPairs*prior[label]) / (r.seen[label] + priorPairs)
	}
	return rates
}

func newWord(rarity, leads float64, rates [2]float64) Word {
	coarse := func(value float64) float32 { return float32(math.Round(value*128) / 128) }
	return Word{
		Rarity:  coarse(rarity),
		Leads:   coarse(leads),
		Kept:    coarse(rates[1]),
		Shared:  coarse(math.Log(rates[1] / rates[0])),
		Missing: coarse(math.Log((1 - rates[1]) / (1 - rates[0]))),
	}
}
