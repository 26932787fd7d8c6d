package search

import "strings"

// Condition says which terms a product must have, in the syntax of a tsquery. Empty allows any product.
type Condition string

var quoting = strings.NewReplacer(`\`, `\\`, `'`, `''`)

func has(terms ...string) Condition {
	conditions := make([]Condition, len(terms))
	for i, term := range terms {
		conditions[i] = Condition("'" + quoting.Replace(term) + "'")
	}
	return allOf(conditions...)
}

func allOf(conditions ...Condition) Condition { return joined(conditions, " & ") }

func anyOf(conditions []Condition) Condition { return joined(conditions, " | ") }

func joined(conditions []Condition, operator string) Condition {
	var parts []string
	for _, c := range conditions {
		if c != "" {
			parts = append(parts, string(c))
		}
	}
	if len(parts) > 1 {
		return Condition("(" + strings.Join(parts, operator) + ")")
	}
	return Condition(strings.Join(parts, ""))
}
