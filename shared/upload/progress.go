package upload

import (
	"slices"
	"sort"

	"lowtide/shared/listing"
	"lowtide/shared/observation"
	"lowtide/shared/offer"
)

// noRow is the row number of what concerns a whole file, or a listing that the file lacks.
const noRow = 0

// Progress is the pipeline's account of an upload. It commits with the rows that it counts.
type Progress struct {
	Accounted Ranges
	Counts
	Delisted int64
	// Problems and Rejects are the ones found in this batch.
	Problems Tally
	Rejects  Rejects
}

// Counts say what became of rows.
type Counts struct {
	New       int64 `json:"new"`
	Changed   int64 `json:"changed"`
	Unchanged int64 `json:"unchanged"`
	Held      int64 `json:"held"`
	Rejected  int64 `json:"rejected"`
}

// Total is the number of rows counted.
func (c Counts) Total() int64 { return c.New + c.Changed + c.Unchanged + c.Held + c.Rejected }

// Count records what a row did to its listing.
func (p *Progress) Count(row *observation.Observation, outcome listing.Outcome) {
	if row.Upload.Row == noRow {
		if outcome != listing.Unchanged {
			p.Delisted++
		}
		return
	}
	switch outcome {
	case listing.Added:
		p.New++
	case listing.Changed:
		p.Changed++
	case listing.Unchanged:
		p.Unchanged++
	case listing.Held:
		p.Held++
	}
}

// Reject records a row that could not be applied.
func (p *Progress) Reject(row *observation.Observation, fault *offer.Fault) {
	problem := Problem{Row: row.Upload.Row, Fault: *fault, Warning: row.Upload.Row == noRow}
	if p.Problems.Add(problem); !problem.Warning {
		p.Rejected++
		p.Rejects.Add(problem, nil)
	}
}

// Ranges is a set of indexes, as the rising bounds of its runs: from, up to, from, up to.
// Rows that arrive in order keep it at two numbers.
type Ranges []int64

// Add puts an index in the set, and reports whether it was new.
func (r *Ranges) Add(index int64) bool {
	bounds := *r
	i := sort.Search(len(bounds), func(i int) bool { return bounds[i] > index })
	if i%2 == 1 {
		return false
	}
	follows, precedes := i > 0 && bounds[i-1] == index, i < len(bounds) && bounds[i] == index+1
	switch {
	case follows && precedes:
		*r = slices.Delete(bounds, i-1, i+1)
	case follows:
		bounds[i-1]++
	case precedes:
		bounds[i]--
	default:
		*r = slices.Insert(bounds, i, index, index+1)
	}
	return true
}
