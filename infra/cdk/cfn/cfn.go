// Package cfn reads CloudFormation and SAM templates, and works out what their expressions come to.
package cfn

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Template is a template with values for its parameters.
type Template struct {
	document map[string]any
	values   map[string]any
}

// Resource is a resource whose expressions have been worked out.
type Resource struct {
	ID, Type   string
	Properties map[string]any
	DependsOn  []string
}

// Read takes YAML or JSON.
func Read(path string) (Template, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return Template{}, err
	}
	var node yaml.Node
	var t Template
	if err = yaml.Unmarshal(text, &node); err == nil {
		spellOut(&node)
		err = node.Decode(&t.document)
	}
	if err != nil {
		return t, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

// spellOut turns each short form, such as !Sub text, into the mapping that it stands for.
func spellOut(node *yaml.Node) {
	for _, child := range node.Content {
		spellOut(child)
	}
	name, isTagged := strings.CutPrefix(node.Tag, "!")
	if !isTagged || strings.HasPrefix(name, "!") {
		return
	}
	if name != "Ref" {
		name = "Fn::" + name
	}
	argument := &yaml.Node{Kind: node.Kind, Value: node.Value, Content: node.Content}
	*node = yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Value: name}, argument}}
}

// With gives values to parameters. What has none, as a resource's attribute has not, reads as <its name>.
func (t Template) With(values map[string]any) Template {
	t.values = values
	return t
}

// At returns the value at a path of keys, or nil.
func (t Template) At(path ...string) any { return t.evaluate(Dig(t.document, path...)) }

// Resources returns those of a type whose condition holds, in the order of their IDs.
func (t Template) Resources(kind string) (found []Resource) {
	all := Map(t.document["Resources"])
	for _, id := range slices.Sorted(maps.Keys(all)) {
		resource := Map(all[id])
		if condition, has := resource["Condition"].(string); resource["Type"] != kind || has && !t.holds(condition) {
			continue
		}
		found = append(found, Resource{id, kind, Map(t.evaluate(resource["Properties"])), Strings(resource["DependsOn"])})
	}
	return found
}

// Dig returns the value at a path of keys, or nil.
func Dig(value any, path ...string) any {
	for _, key := range path {
		value = Map(value)[key]
	}
	return value
}

// Map returns a mapping, or nil for anything else.
func Map(value any) map[string]any {
	mapping, _ := value.(map[string]any)
	return mapping
}

// List returns a list, which may be written as its only item.
func List(value any) []any {
	if list, isList := value.([]any); isList || value == nil {
		return list
	}
	return []any{value}
}

// Strings is List for text.
func Strings(value any) (texts []string) {
	for _, item := range List(value) {
		texts = append(texts, fmt.Sprint(item))
	}
	return texts
}
