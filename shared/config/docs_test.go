package config_test

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/config"
)

var update = flag.Bool("update", false, "rewrite the table in docs/configuration.md")

func TestTheManualListsEverySetting(t *testing.T) {
	const path, header = "../../docs/configuration.md", "| Setting | Default | Meaning |\n|---|---|---|\n"
	page, err := os.ReadFile(path)
	require.NoError(t, err)
	introduction, listed, _ := strings.Cut(string(page), header)
	var rows strings.Builder
	for _, field := range reflect.VisibleFields(reflect.TypeFor[config.Settings]()) {
		name, _, _ := strings.Cut(field.Tag.Get("env"), ",")
		if name == "" {
			continue
		}
		meaning, preset := field.Tag.Get("doc"), field.Tag.Get("envDefault")
		assert.NotEmpty(t, meaning, "%s needs a doc tag", field.Name)
		if preset != "" {
			preset = "`" + preset + "`"
		}
		fmt.Fprintf(&rows, "| `%s%s` | %s | %s |\n", config.Prefix, name, preset, strings.ReplaceAll(strings.TrimSuffix(meaning, "."), "|", `\|`))
	}
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(introduction+header+rows.String()), 0o600))
		return
	}
	assert.Equal(t, rows.String(), listed, "run: go test ./shared/config -update")
}
