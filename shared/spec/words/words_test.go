package words_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"lowtide/shared/spec/words"
)

func TestTitlesAreCutIntoAtoms(t *testing.T) {
	for title, want := range map[string]string{
		"Sony WH-1000XM5":            "sony wh 1000 xm 5",
		"Qualità™ ROSSA, 1,000 g":    "qualita rossa 1000 g",
		"2,50 GHz, USB 3.0":          "2.5 ghz usb 3",
		`55" TV`:                     "55 inch tv",
		"Galaxy S24+ 8GB+256GB A++":  "galaxy s 24 plus 8 gb 256 gb a",
		"Levi's w/ belt & bag + tag": "levis with belt and bag + tag",
		"00.10624.08.50":             "00 10624 08 50",
		`"Camera"@en-GB`:             "camera",
		"Чайник ＡＢ１２":                "чаиник ab 12",
	} {
		var got []string
		for _, atom := range words.Split(title).Atoms {
			got = append(got, atom.Text)
		}
		assert.Equal(t, want, strings.Join(got, " "), title)
	}
}

func TestAnyTextGivesAtomsThatMakeUpTheWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := words.Split(rapid.OneOf(rapid.String(), rapid.StringMatching(`[asw0-2 .,+"'/@\\&-]{0,20}`)).Draw(t, "title"))
		joined := ""
		for _, atom := range text.Atoms {
			assert.NotEmpty(t, atom.Text)
			joined += atom.Text
		}
		assert.Equal(t, text.Squashed, joined)
	})
}
