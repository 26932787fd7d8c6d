package matching_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func try(t *testing.T, command, text string) (stdout, stderr string, err error) {
	path := filepath.Join(t.TempDir(), "input.csv")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return shared.Try("match", command, path)
}

func TestPairsInAFileAreJudged(t *testing.T) {
	t.Parallel()
	stdout, stderr, err := try(t, "pairs", `Left Title;Right Title;Left Price;label
Sony WH-1000XM5 Headphones;Sony WH1000XM5 Wireless Headphones;n/a;1.0

Oak garden bench;Wireless gaming mouse;12,50;0
`)
	require.NoError(t, err, stderr)
	assert.Regexp(t, `^score,decision\n0\.[5-9]\d+,match\n0\.[01]\d+,distinct\n$`, stdout)
	assert.Contains(t, stderr, "precision 100.0, recall 100.0, F1 100.0")

	_, stderr, err = try(t, "pairs", "title,other\na,b\n")
	assert.Error(t, err)
	assert.Contains(t, stderr, "left_title, right_title")
}

func TestOffersInAFileAreGrouped(t *testing.T) {
	t.Parallel()
	stdout, stderr, err := try(t, "offers", `retailer,sku,title,price,cluster
Shop One,9,Bosch SMS2ITW08G Dishwasher,399.00,a
Shop Two,1,bosch sms2itw08g freestanding dishwasher,,a
Shop One,2,Bosch KGN39VL3AG Fridge Freezer,,b
`)
	require.NoError(t, err, stderr)
	assert.Equal(t, "retailer,sku,product\nShop One,9,1\nShop Two,1,1\nShop One,2,3\n", stdout)
	assert.Contains(t, stderr, "F1 100.0")
}
