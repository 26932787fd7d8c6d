package web

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyWordsThatTheOtherTitleLacksAreMarked(t *testing.T) {
	marked := func(title, other string) (differing []string) {
		for _, w := range wordsOf(title, other) {
			if w.Differs {
				differing = append(differing, w.Text)
			}
		}
		return differing
	}
	assert.Equal(t, []string{"Black"}, marked("ACME WH-100 Headphones - Black", "Headphones, Acme wh100 (White)"))
	assert.Empty(t, marked("Drive 2 TB", "2TB drive"))
	assert.Empty(t, marked("2TB drive", "Drive 2 TB"))
	assert.Equal(t, []string{"12TB"}, marked("12TB drive", "2TB drive"))
	assert.Equal(t, []string{"Drive"}, marked("Drive", ""))
}

func TestAPriceIsFoundAsAPageWritesIt(t *testing.T) {
	for source, want := range map[string][]string{
		`<b>1.299,50 €</b> "price":1299.5}`: {"1.299,50", "1299.5"},
		`$1,299<sup>50</sup>`:               {"1,299<sup>50"},
		`11299.50 1299.55 4.1299.50`:        {},
	} {
		assert.Equal(t, want, each(aroundPrice(source, "1299.50"), func(e excerpt) string { return e.Price }), source)
	}
}
