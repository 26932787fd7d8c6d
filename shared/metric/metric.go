// Package metric writes CloudWatch's embedded metric format: log lines that become metrics.
package metric

import (
	"encoding/json"
	"io"
	"maps"
	"slices"
	"time"
)

// Namespace holds all of Lowtide's metrics.
const Namespace = "Lowtide"

// Unit is one of CloudWatch's.
type Unit string

// The units in use.
const (
	Count     Unit = "Count"
	PerSecond Unit = "Count/Second"
	Seconds   Unit = "Seconds"
)

// Set is values that share a time and their dimensions.
type Set struct {
	At         time.Time
	Dimensions map[string]string
	values     []value
}

type value struct {
	Name   string
	Unit   Unit
	amount float64
}

// Add puts a value in the set.
func (s *Set) Add(name string, unit Unit, amount float64) {
	s.values = append(s.values, value{Name: name, Unit: unit, amount: amount})
}

// Write writes a line for each set.
func Write(to io.Writer, sets []Set) error {
	type object = map[string]any
	for _, set := range sets {
		line := object{"_aws": object{"Timestamp": set.At.UnixMilli(), "CloudWatchMetrics": []object{{
			"Namespace": Namespace, "Dimensions": [][]string{slices.Sorted(maps.Keys(set.Dimensions))}, "Metrics": set.values,
		}}}}
		for name, text := range set.Dimensions {
			line[name] = text
		}
		for _, v := range set.values {
			line[v.Name] = v.amount
		}
		if err := json.NewEncoder(to).Encode(line); err != nil {
			return err
		}
	}
	return nil
}
