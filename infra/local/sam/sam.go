// Package sam reads the functions and triggers out of a SAM template.
package sam

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// Function is a Lambda function, under the name of its folder.
type Function struct {
	Name     string
	Timeout  time.Duration
	Triggers []Trigger
}

// The types of trigger.
const (
	Kafka    = "MSK"
	S3       = "EventBridgeRule"
	Schedule = "ScheduleV2"
	HTTP     = "Api"
)

// Trigger is one of a function's events. Its Type says which properties are set.
type Trigger struct {
	Type       string `yaml:"Type"`
	Properties struct {
		Topics        []string `yaml:"Topics"`
		Group         string   `yaml:"ConsumerGroupId"`
		BatchSize     int      `yaml:"BatchSize"`
		WindowSeconds int      `yaml:"MaximumBatchingWindowInSeconds"`

		Pattern struct {
			Detail struct {
				Object struct {
					Key []struct{ Prefix string }
				}
			}
		} `yaml:"Pattern"`

		Rate string `yaml:"ScheduleExpression"`

		Path   string `yaml:"Path"`
		Method string `yaml:"Method"`
	} `yaml:"Properties"`
}

// Interval reads a schedule such as "rate(5 minutes)".
func (t *Trigger) Interval() (time.Duration, error) {
	var count time.Duration
	var unit string
	_, err := fmt.Sscanf(t.Properties.Rate, "rate(%d %3s", &count, &unit)
	length := map[string]time.Duration{"min": time.Minute, "hou": time.Hour, "day": 24 * time.Hour}[unit]
	if err != nil || count*length <= 0 {
		return 0, fmt.Errorf("schedule %q is not a rate such as rate(1 minute)", t.Properties.Rate)
	}
	return count * length, nil
}

// Route is an HTTP trigger as a pattern for http.ServeMux.
func (t *Trigger) Route() string {
	method := strings.TrimPrefix(strings.ToUpper(t.Properties.Method)+" ", "ANY ")
	if t.Properties.Path == "/" {
		return method + "/{$}"
	}
	return method + strings.TrimSuffix(t.Properties.Path, "{proxy+}")
}

// Functions returns the functions that have a trigger, in the order of their resources' names.
func Functions(template []byte) ([]Function, error) {
	var document struct {
		Resources map[string]struct {
			Type       string    `yaml:"Type"`
			Properties yaml.Node `yaml:"Properties"`
		} `yaml:"Resources"`
	}
	if err := yaml.Unmarshal(template, &document); err != nil {
		return nil, fmt.Errorf("read the template: %w", err)
	}
	var functions []Function
	for _, id := range slices.Sorted(maps.Keys(document.Resources)) {
		resource := document.Resources[id]
		if resource.Type != "AWS::Serverless::Function" {
			continue
		}
		var properties struct {
			Code    string             `yaml:"CodeUri"`
			Seconds int                `yaml:"Timeout"`
			Events  map[string]Trigger `yaml:"Events"`
		}
		if err := resource.Properties.Decode(&properties); err != nil {
			return nil, fmt.Errorf("read %s in the template: %w", id, err)
		}
		if len(properties.Events) == 0 {
			continue
		}
		functions = append(functions, Function{
			Name:     path.Base(path.Dir(properties.Code)),
			Timeout:  time.Duration(properties.Seconds) * time.Second,
			Triggers: slices.Collect(maps.Values(properties.Events)),
		})
	}
	return functions, nil
}
