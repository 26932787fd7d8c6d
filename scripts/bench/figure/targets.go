package figure

import "fmt"

// Times is a rate that should be at least some multiple of a baseline's.
func Times(name string, value float64, unit, baseline string, baselineValue, multiple float64) Figure {
	return Figure{
		Name: name, Value: value, Unit: unit, Baseline: baseline, BaselineValue: baselineValue,
		Target: fmt.Sprintf("%g times", multiple), Met: value >= multiple*baselineValue,
	}
}

// Under is a time that should be below a limit.
func Under(name string, value float64, unit string, limit float64) Figure {
	return Figure{Name: name, Value: value, Unit: unit, Target: fmt.Sprintf("under %g %s", limit, unit), Met: value < limit}
}
