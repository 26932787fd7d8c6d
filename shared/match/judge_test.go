package match_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"lowtide/shared/match"
	"lowtide/shared/match/dataset"
	"lowtide/shared/match/model"
	"lowtide/shared/offer"
)

const barcode, otherBarcode = "00036000291452", "04006381333931"

func listing(retailer, title, gtin string) match.Listing {
	return match.Listing{Retailer: retailer, Details: offer.Details{Title: title, GTIN: gtin}}
}

func judge(a, b match.Listing) match.Verdict { return match.Judge(match.Prepare(a), match.Prepare(b)) }

func TestTheModelWasTrainedOnTheseFeatures(t *testing.T) {
	assert.Equal(t, match.FeatureNames(), model.Embedded().Features, "train the model again")
}

func TestLookAlikesAreNeverMergedAndMostTwinsAre(t *testing.T) {
	text, err := os.ReadFile("testdata/lookalikes.txt")
	require.NoError(t, err)
	var twins, merged int
	for _, pair := range dataset.ParseGroups(string(text)) {
		verdict := judge(pair.Left, pair.Right)
		if !pair.Same {
			assert.NotEqual(t, match.Match, verdict.Decision, "%s | %s", pair.Left.Title, pair.Right.Title)
			continue
		}
		twins++
		keys := match.Prepare(pair.Left).Keys()
		if verdict.Decision == match.Match && slices.ContainsFunc(match.Prepare(pair.Right).Keys(), func(key int64) bool { return slices.Contains(keys, key) }) {
			merged++
		}
	}
	assert.Greater(t, merged, twins*3/4)
}

func TestBarcodes(t *testing.T) {
	for _, c := range []struct {
		left, right, leftCode, rightCode string
		want                             match.Decision
		reason                           string
	}{
		{"Bodum Bistro kettle", "Wasserkocher von Bodum", barcode, barcode, match.Match, "same barcode"},
		{"Fizz Cola 330ml", "Fizz Cola 330ml 6 pack", barcode, barcode, match.Review, "only one states pack size: 6 pack"},
		{"Fizz Cola 330ml", "Fizz Cola 1.5l", barcode, barcode, match.Review, "volume differs"},
		{"Oak garden bench", "Wireless gaming mouse", barcode, barcode, match.Review, "nothing in common"},
		{"Oak garden bench", "Wireless gaming mouse", "02001234567893", "02001234567893", match.Distinct, ""},
		{"Fizz Cola 330ml", "Fizz Cola 330ml", barcode, otherBarcode, match.Distinct, "barcodes differ"},
		{"Fizz Cola 330ml", "Fizz Cola 330 ml", barcode, "", match.Match, "same name"},
	} {
		verdict := judge(listing("a", c.left, c.leftCode), listing("b", c.right, c.rightCode))
		assert.Equal(t, c.want, verdict.Decision, c)
		assert.Contains(t, verdict.Reason, c.reason)
	}
}

func TestAPartNumberJoinsListingsOfOneBrand(t *testing.T) {
	part := func(brand, mpn, title string) match.Listing {
		return match.Listing{Details: offer.Details{Brand: brand, MPN: mpn, Title: title}}
	}
	kettle := part("Bodum", "11659-01", "Bistro electric kettle")
	assert.Equal(t, match.Match, judge(kettle, part("BODUM Inc.", "1165901", "Wasserkocher mit Doppelwand")).Decision)
	assert.Equal(t, match.Match, judge(kettle, part("Bodum", "11659-01", "")).Decision)
	assert.NotEqual(t, match.Match, judge(kettle, part("Tefal", "11659-01", "Express electric kettle")).Decision)
	assert.NotEqual(t, match.Match, judge(kettle, part("Bodum", "11659-02", "Bistro electric kettle")).Decision)
	assert.NotEqual(t, match.Match, judge(part("Bodum", "N/A", "Bistro kettle"), part("Bodum", "N/A", "Chambord press")).Decision)
}

func TestAnyPairIsJudgedTheSameEitherWayRound(t *testing.T) {
	pieces := rapid.SampledFrom(strings.Fields(`Sony WH-1000XM5 ab12 12 345 3.5 x GB ml g for + - , " / black Pro case RTX i7 ddr 5 MDR é B`))
	text := rapid.OneOf(rapid.String(), rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(pieces, 0, 8).Draw(t, "pieces"), rapid.SampledFrom([]string{" ", "", "-"}).Draw(t, "gap"))
	}))
	listings := rapid.Custom(func(t *rapid.T) match.Listing {
		return match.Listing{Details: offer.Details{Title: text.Draw(t, "title"), Brand: text.Draw(t, "brand"), MPN: text.Draw(t, "mpn"),
			Description: text.Draw(t, "description"), Attributes: map[string]string{"size": text.Draw(t, "size")}}}
	})
	rapid.Check(t, func(t *rapid.T) {
		a, b := listings.Draw(t, "a"), listings.Draw(t, "b")
		verdict, reversed := judge(a, b), judge(b, a)
		assert.Equal(t, verdict.Decision, reversed.Decision)
		assert.InDelta(t, verdict.Score, reversed.Score, 1e-9)
		assert.NotEmpty(t, verdict.Reason)
		assert.NotPanics(t, func() { match.Prepare(a).Keys() })
	})
}
