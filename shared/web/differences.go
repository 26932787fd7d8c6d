package web

import (
	"slices"
	"strings"

	"lowtide/shared/spec/words"
)

// word is part of a title. It differs if the title beside it does not have it.
type word struct {
	Text    string
	Differs bool
}

// wordsOf ignores order, case and punctuation, so "WH-1000XM5" is in "wh1000xm5" and "55in" in "55 in".
func wordsOf(title, other string) []word {
	theirs := each(strings.Fields(other), squash)
	for i := range len(theirs) - 1 {
		theirs = append(theirs, theirs[i]+theirs[i+1])
	}
	own := strings.Fields(title)
	squashed := slices.Concat([]string{""}, each(own, squash), []string{""})
	marked := make([]word, len(own))
	for i, text := range own {
		before, it, after := squashed[i], squashed[i+1], squashed[i+2]
		shared := it == "" || slices.Contains(theirs, it) || slices.Contains(theirs, before+it) && before != "" || slices.Contains(theirs, it+after)
		marked[i] = word{text, !shared}
	}
	return marked
}

func squash(text string) string { return words.Split(text).Squashed }

// comparedField is a detail of two listings. They conflict only if both state it.
type comparedField struct {
	Name     string
	Values   [2]string
	Conflict bool
}

func compareField(name, a, b string) comparedField {
	return comparedField{name, [2]string{a, b}, a != "" && b != "" && squash(a) != squash(b)}
}
