// Package figure is what a benchmark reports.
package figure

// Figure is one measurement, beside its baseline from the same run if it has one.
type Figure struct {
	Name          string  `json:"name"`
	Value         float64 `json:"value"`
	Unit          string  `json:"unit"`
	Baseline      string  `json:"baseline,omitempty"`
	BaselineValue float64 `json:"baseline_value,omitempty"`
	Target        string  `json:"target,omitempty"`
	Met           bool    `json:"met"`
}
