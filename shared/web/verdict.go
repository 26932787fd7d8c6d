package web

import (
	"math"

	"lowtide/shared/compare"
	"lowtide/shared/web/chart"
)

// gaugeReach is how many percent from the typical price the gauge's ends stand for.
const gaugeReach = 25

// verdict is whether the best price is a good one, ready to be shown.
type verdict struct {
	*compare.Verdict
	// Percent is how far the price is from the typical one. Needle is where that is on the gauge, from 0 to 100.
	Percent int
	Needle  float64
}

func verdictOf(answer compare.Answer) *verdict {
	if answer.Verdict == nil {
		return nil
	}
	v := &verdict{Verdict: answer.Verdict}
	if v.TypicalPrice != nil {
		typical := minor(*v.TypicalPrice, v.Currency)
		above := 100 * float64(minor(*answer.Best.Price, v.Currency)-typical) / float64(typical)
		v.Percent, v.Needle = int(math.Abs(above)), math.Round(min(max(50+50*above/gaugeReach, 2), 98))
	}
	return v
}

// mark is the typical price, as a level across the chart.
func (v *verdict) mark() chart.Mark {
	if v == nil || v.TypicalPrice == nil {
		return chart.Mark{}
	}
	return chart.Mark{Name: "Typical", Price: minor(*v.TypicalPrice, v.Currency)}
}
