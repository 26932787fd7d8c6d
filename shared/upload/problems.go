package upload

import (
	"iter"
	"slices"

	"lowtide/shared/feed"
	"lowtide/shared/offer"
)

// MaxListedRows bounds the row numbers that a report lists for one code. Its count is always whole.
const MaxListedRows = 1000

// Problem is what was wrong with a row.
type Problem struct {
	Row int `json:"row"`
	offer.Fault
	Warning bool `json:"warning,omitempty" doc:"The row still counts"`
}

// Problems yields why a row was rejected, or else its warnings.
func Problems(row *feed.Row) iter.Seq[Problem] {
	return func(yield func(Problem) bool) {
		if row.Rejected != nil {
			yield(Problem{Row: row.Number, Fault: *row.Rejected})
			return
		}
		for _, warning := range row.Warnings {
			if !yield(Problem{Row: row.Number, Fault: warning, Warning: true}) {
				return
			}
		}
	}
}

// Group is the rows that have one kind of problem. The first one's message says how to fix it.
type Group struct {
	Problem
	Count int64 `json:"count"`
	Rows  []int `json:"rows" doc:"The first 1,000"`
}

// Tally groups problems by code.
type Tally []Group

// Add counts a problem, once for its row.
func (t *Tally) Add(problem Problem) {
	at := slices.IndexFunc(*t, func(g Group) bool { return g.Code == problem.Code && g.Warning == problem.Warning })
	if at < 0 {
		at, *t = len(*t), append(*t, Group{Problem: problem})
	}
	group := &(*t)[at]
	if n := len(group.Rows); n > 0 && group.Rows[n-1] == problem.Row {
		return
	}
	group.Count++
	// Past the limit the last entry is spare, and only serves to notice a repeat.
	group.Rows = append(group.Rows[:min(len(group.Rows), MaxListedRows)], problem.Row)
}
