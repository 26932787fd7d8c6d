package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"regexp"

	"github.com/go-json-experiment/json/jsontext"
	"sigs.k8s.io/yaml"
)

// readDefinition fills a shop or a source from a file of YAML or JSON, and returns the text that it read.
func readDefinition(path string, into any) ([]byte, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	// YAML is not quite a superset of JSON: it lacks the escapes in which JSON writes an emoji.
	if unescaped := jsontext.Value(text).Clone(); unescaped.Format() == nil {
		text = unescaped
	}
	if err := yaml.UnmarshalStrict(text, into); err != nil {
		return nil, fmt.Errorf("%s: %s", path, explainDefinition(text, err))
	}
	return text, nil
}

// slips are what copying from a page or a chat leaves behind. The parser's complaints name none of them.
var slips = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{regexp.MustCompile("(?m)^(```|~~~)"), "remove the lines of the Markdown fence"},
	{regexp.MustCompile(`(?m)^ *\t`), "indent with spaces, not tabs"},
	{regexp.MustCompile(`(?m)(^ *|[:-])\x{a0}`), "replace the no-break spaces with plain ones"},
	{regexp.MustCompile(`(?m)^\s*//`), "start a comment with #, not //"},
}

func explainDefinition(text []byte, err error) string {
	if wrong, is := errors.AsType[*json.UnmarshalTypeError](err); is && wrong.Field != "" {
		return fmt.Sprintf("%s: must be %s", wrong.Field, describeType(wrong.Type))
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	for _, slip := range slips {
		if slip.pattern.Match(text) {
			return fmt.Sprintf("%v; %s", err, slip.advice)
		}
	}
	return err.Error()
}

func describeType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Int:
		return "a whole number, without quotes"
	case reflect.Float64:
		return "a number, without quotes"
	case reflect.Bool:
		return "true or false, without quotes"
	case reflect.Slice:
		return "a list, such as [one, two]"
	case reflect.Struct, reflect.Map:
		return "keys with values, such as {key: value}"
	case reflect.String:
		return "text"
	}
	return "a length of time, such as 30s or 6h"
}
