package feed

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSeenSetForgetsNothingAsItGrows(t *testing.T) {
	seen := new(seenSet)
	for _, wantNew := range []int{200_000, 0} {
		random, added := rand.New(rand.NewPCG(1, 2)), 0
		for range 200_000 {
			// Few tables, so that each grows many times.
			if seen.add(random.Uint64() >> 6) {
				added++
			}
		}
		assert.Equal(t, wantNew, added)
	}
}
