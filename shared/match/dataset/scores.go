package dataset

import (
	"fmt"

	"lowtide/shared/match"
)

// Accuracy counts the pairs that were predicted to be one product, that are, and both.
type Accuracy struct{ Predicted, Actual, Correct int }

func (a *Accuracy) add(predicted, actual bool) {
	if predicted {
		a.Predicted++
	}
	if actual {
		a.Actual++
	}
	if predicted && actual {
		a.Correct++
	}
}

func (a Accuracy) String() string {
	percent := func(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }
	return fmt.Sprintf("precision %.1f, recall %.1f, F1 %.1f",
		percent(a.Correct, a.Predicted), percent(a.Correct, a.Actual), percent(2*a.Correct, a.Predicted+a.Actual))
}

// Scores measures verdicts against labels.
type Scores struct{ Likely, Merged, Noticed Accuracy }

// Add counts a verdict on a labelled pair.
func (s *Scores) Add(v match.Verdict, same bool) {
	s.Likely.add(v.Score >= 0.5, same)
	s.Merged.add(v.Decision == match.Match, same)
	s.Noticed.add(v.Decision != match.Distinct, same)
}

func (s *Scores) String() string {
	return fmt.Sprintf("score 0.5 or more: %s\nmatch:             %s\nmatch or review:   %s\n", s.Likely, s.Merged, s.Noticed)
}

// Pairwise measures the products given to offers against their true clusters.
func Pairwise(offers []Offer, products []int64) Accuracy {
	type cell struct {
		cluster string
		product int64
	}
	var a Accuracy
	clusters, found, both := map[string]int{}, map[int64]int{}, map[cell]int{}
	for i, o := range offers {
		if o.Cluster == "" {
			continue
		}
		at := cell{o.Cluster, products[i]}
		a.Actual, a.Predicted, a.Correct = a.Actual+clusters[at.cluster], a.Predicted+found[at.product], a.Correct+both[at]
		clusters[at.cluster]++
		found[at.product]++
		both[at]++
	}
	return a
}
