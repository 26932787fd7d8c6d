package main

import (
	_ "embed"

	"lowtide/shared/match/dataset"
)

//go:embed everyday.txt
var everydayTitles string

// everyday teaches what the public sets hardly show: short, tidy titles of groceries, clothes and
// phones, whose variants differ in one word.
func everyday() *set {
	pairs := dataset.ParseGroups(everydayTitles)
	count := len(pairs)
	// Titles far apart in the file are unrelated, which no benchmark pair is.
	for i, pair := range pairs {
		pairs = append(pairs, dataset.Pair{Left: pair.Left, Right: pairs[(i+count/3)%count].Right, Labelled: true})
	}
	return &set{name: "everyday", train: pairs, weight: 3}
}
