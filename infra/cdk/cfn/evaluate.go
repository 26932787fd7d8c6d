package cfn

import (
	"fmt"
	"regexp"
	"strings"
)

var substitution = regexp.MustCompile(`\$\{[^}]+}`)

func (t Template) evaluate(value any) any {
	switch value := value.(type) {
	case []any:
		var list []any
		for _, item := range value {
			if item = t.evaluate(item); item != nil {
				list = append(list, item)
			}
		}
		return list
	case map[string]any:
		mapping := map[string]any{}
		for key, item := range value {
			if key == "Ref" || strings.HasPrefix(key, "Fn::") {
				return t.call(key, List(item))
			}
			if item = t.evaluate(item); item != nil {
				mapping[key] = item
			}
		}
		return mapping
	}
	return value
}

func (t Template) call(function string, arguments []any) any {
	argument := func(i int) any { return t.evaluate(arguments[i]) }
	text := func(i int) string { return fmt.Sprint(argument(i)) }
	switch function {
	case "Ref", "Fn::GetAtt":
		return t.named(strings.Join(Strings(arguments), "."))
	case "Fn::Sub":
		return substitution.ReplaceAllStringFunc(text(0), func(name string) string { return fmt.Sprint(t.named(name[2 : len(name)-1])) })
	case "Fn::Join":
		return strings.Join(Strings(argument(1)), text(0))
	case "Fn::FindInMap":
		return t.At("Mappings", text(0), text(1), text(2))
	case "Fn::Equals":
		return text(0) == text(1)
	case "Fn::Not":
		return argument(0) == false
	case "Fn::If":
		if t.holds(text(0)) {
			return argument(1)
		}
		return argument(2)
	}
	// The rest take apart what only a deployment knows.
	return fmt.Sprintf("<%s%v>", function, t.evaluate(arguments))
}

func (t Template) named(name string) any {
	if value, isKnown := t.values[name]; isKnown || name == "AWS::NoValue" {
		return value
	}
	return "<" + name + ">"
}

func (t Template) holds(condition string) bool { return t.At("Conditions", condition) == true }
