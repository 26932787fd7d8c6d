package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"lowtide/shared/match/dataset"
)

// A set is labelled pairs from one origin. Nothing is learned from valid but the calibration.
type set struct {
	name         string
	train, valid []dataset.Pair
	// weight is what each of its pairs counts for.
	weight float64
}

func loadSets(folder string, decisions []string) ([]*set, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	sets := []*set{everyday()}
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		s, err := loadSet(filepath.Join(folder, entry.Name()))
		if err != nil {
			return nil, err
		}
		sets = append(sets, s)
	}
	for _, path := range decisions {
		pairs, err := readLabelled(path)
		if err != nil {
			return nil, err
		}
		sets = append(sets, &set{name: filepath.Base(path), train: pairs, weight: 3})
	}
	return sets, nil
}

func loadSet(folder string) (*set, error) {
	s := &set{name: filepath.Base(folder)}
	offers, err := dataset.ReadOffers(filepath.Join(folder, "offers.csv"))
	if !errors.Is(err, fs.ErrNotExist) {
		// Pairs made from clusters are many and alike.
		s.train, s.weight = pairUp(offers), 0.25
		return s, err
	}
	if s.train, err = readLabelled(filepath.Join(folder, "train.csv.gz")); err != nil {
		return nil, err
	}
	// A small set would be drowned by a large one.
	s.weight = min(20000/float64(len(s.train)), 3)
	s.valid, err = readLabelled(filepath.Join(folder, "valid.csv.gz"))
	return s, err
}

func readLabelled(path string) ([]dataset.Pair, error) {
	pairs, err := dataset.ReadPairs(path)
	if slices.ContainsFunc(pairs, func(p dataset.Pair) bool { return !p.Labelled }) {
		return nil, fmt.Errorf("%s: every pair needs a label of 1 or 0", path)
	}
	return pairs, err
}
