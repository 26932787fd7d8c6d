package cfn

import (
	"fmt"
	"maps"
	"path"
)

// Function is one of a SAM template's functions, with what Globals gives it.
type Function struct {
	Resource
	// Name is what it is deployed as, and Folder where it is under functions/.
	Name, Folder string
	Concurrency  int
	Environment  map[string]any
	// Topic and Group are those of its Kafka trigger.
	Topic, Group string
}

// Functions returns a SAM template's functions.
func (t Template) Functions() (functions []Function) {
	globals := Map(t.At("Globals", "Function"))
	for _, resource := range t.Resources("AWS::Serverless::Function") {
		f := Function{Resource: resource, Environment: map[string]any{}}
		f.Name, f.Folder = fmt.Sprint(f.Properties["FunctionName"]), path.Base(path.Dir(fmt.Sprint(f.Properties["CodeUri"])))
		for _, properties := range []map[string]any{globals, f.Properties} {
			maps.Copy(f.Environment, Map(Dig(properties, "Environment", "Variables")))
			if reserved, isSet := properties["ReservedConcurrentExecutions"].(int); isSet {
				f.Concurrency = reserved
			}
		}
		for _, event := range Map(f.Properties["Events"]) {
			if Dig(event, "Type") == "MSK" {
				f.Topic, f.Group = Strings(Dig(event, "Properties", "Topics"))[0], fmt.Sprint(Dig(event, "Properties", "ConsumerGroupId"))
			}
		}
		functions = append(functions, f)
	}
	return functions
}
