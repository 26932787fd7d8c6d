package spec

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"lowtide/shared/spec/words"
)

func TestAChoiceCannotPassForPhrases(t *testing.T) {
	assert.Panics(t, func() { on("clock|core clock|length") })
	assert.Panics(t, func() { on("(clock|core clock|length)") })
	assert.Len(t, on("clock|length, (core|boost) clock"), 2)
}

func TestEverySlotCanMatch(t *testing.T) {
	c := catalogue()
	books := []*rulebook{c.signs, c.general.rulebook()}
	for _, category := range c.categories {
		books = append(books, category.rulebook())
	}
	texts := map[string]bool{}
	for _, book := range books {
		for _, index := range []map[string][]*rule{book.byFirst, book.bySecond, {"": book.numeric}} {
			for _, rules := range index {
				noteTexts(texts, rules)
			}
		}
	}
	assert.Greater(t, len(texts), 1000)
	for text := range texts {
		split := words.Split(text)
		assert.True(t, len(split.Atoms) == 1 && split.Squashed == text, "no title has the atom %q", text)
	}
}

func noteTexts(texts map[string]bool, rules []*rule) {
	for _, r := range rules {
		for _, s := range r.slots {
			for _, text := range s.texts {
				texts[text] = true
			}
		}
	}
}
