package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"

	"lowtide/shared/match"
	"lowtide/shared/match/dataset"
	"lowtide/shared/match/model"
	"lowtide/shared/offer"
	"lowtide/shared/spec/words"
)

//go:embed boost.py
var boostScript string

const folds = 5

// A table is the input of boost.py.
type table struct {
	Rows    [][]float32 `json:"rows"`
	Labels  []bool      `json:"labels"`
	Weights []float64   `json:"weights"`
}

func (t *table) add(m *model.Model, pair *dataset.Pair, weight float64) {
	t.Rows = append(t.Rows, match.Features(match.PrepareFor(m, pair.Left), match.PrepareFor(m, pair.Right)))
	t.Labels, t.Weights = append(t.Labels, pair.Same), append(t.Weights, weight)
}

// train gives the trees each pair's features from a lexicon that has not seen its product.
// Otherwise they would trust the lexicon more than it deserves on products that are new.
func train(sets []*set, python string) (*model.Model, error) {
	foldOf := assignFolds(sets)
	var taught, valid table
	for fold := range folds {
		blind := &model.Model{Lexicon: learnLexicon(sets, func(p *dataset.Pair) bool { return foldOf[p.Left.Title] != fold })}
		for _, s := range sets {
			for i := range s.train {
				if pair := &s.train[i]; foldOf[pair.Left.Title] == fold {
					taught.add(blind, pair, s.weight)
				}
			}
		}
	}
	m := &model.Model{Features: match.FeatureNames(), Lexicon: learnLexicon(sets, func(*dataset.Pair) bool { return true })}
	for _, s := range sets {
		for i := range s.valid {
			valid.add(m, &s.valid[i], calibrationWeight(&s.valid[i])/float64(len(s.valid)))
		}
	}
	return m, boost(m, python, map[string]any{"features": m.Features, "train": taught, "valid": valid})
}

// calibrationWeight lifts the public sets' share of true pairs, about one in eight, to one in six:
// a listing's nearest candidates are its twins more often than a benchmark's pairs are.
func calibrationWeight(pair *dataset.Pair) float64 {
	if pair.Same {
		return 1.4
	}
	return 1
}

// assignFolds puts the titles that true pairs connect in one fold.
func assignFolds(sets []*set) map[string]int {
	parent := map[string]string{}
	root := func(title string) string {
		for parent[title] != "" {
			title = parent[title]
		}
		return title
	}
	for _, s := range sets {
		for _, pair := range s.train {
			if a, b := root(pair.Left.Title), root(pair.Right.Title); pair.Same && a != b {
				parent[max(a, b)] = min(a, b)
			}
		}
	}
	foldOf := map[string]int{}
	for _, s := range sets {
		for _, pair := range s.train {
			foldOf[pair.Left.Title] = int(words.Hash(root(pair.Left.Title)) % folds)
		}
	}
	return foldOf
}

var termsOf = map[string][]model.Term{}

func learnLexicon(sets []*set, wanted func(*dataset.Pair) bool) model.Lexicon {
	var tally model.Tally
	counted := map[string]bool{}
	terms := func(l match.Listing) []model.Term {
		if _, known := termsOf[l.Title]; !known {
			termsOf[l.Title] = match.PrepareFor(&model.Model{}, match.Listing{Details: offer.Details{Title: l.Title}}).Terms()
		}
		if !counted[l.Title] {
			counted[l.Title] = true
			tally.AddTitle(termsOf[l.Title])
		}
		return termsOf[l.Title]
	}
	for _, s := range sets {
		for i := range s.train {
			if pair := &s.train[i]; wanted(pair) {
				both := [2][]model.Term{terms(pair.Left), terms(pair.Right)}
				for side, own := range both {
					for _, term := range own {
						tally.AddPair(term, slices.ContainsFunc(both[1-side], func(t model.Term) bool { return t.Hash == term.Hash }), pair.Same)
					}
				}
			}
		}
	}
	return tally.Lexicon()
}

// boost fills in the model's trees and calibration.
func boost(m *model.Model, python string, input any) error {
	encoded, err := json.Marshal(input)
	if err != nil {
		return err
	}
	command := exec.Command(python, "-c", boostScript)
	command.Stdin, command.Stderr = bytes.NewReader(encoded), os.Stderr
	output, err := command.Output()
	if err != nil {
		return fmt.Errorf("running LightGBM with %s (install scripts/train/requirements.txt): %w", python, err)
	}
	return json.Unmarshal(output, m)
}
