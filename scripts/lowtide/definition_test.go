package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/crawl"
)

func readShop(t *testing.T, text string) (shop crawl.Definition, err error) {
	path := filepath.Join(t.TempDir(), "shop.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	_, err = readDefinition(path, &shop)
	return shop, err
}

func TestADefinitionCanHaveAllOfJSONsEscapes(t *testing.T) {
	shop, err := readShop(t, `{"terms": {"basis": "Zo\u00eb said \ud83d\udc4d, see \/terms"}, "max_pages": 7}`)
	require.NoError(t, err)
	assert.Equal(t, crawl.Definition{Terms: crawl.Terms{Basis: "Zoë said 👍, see /terms"}, MaxPages: 7}, shop)
}

func TestAFaultInADefinitionIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"```yaml\nretailer: acme\n```":      "remove the lines of the Markdown fence",
		"terms:\n\tbasis: agreed":           "indent with spaces",
		"retailer:\u00a0acme\nevery: 2h":    "replace the no-break spaces",
		"// ours\n{\"retailer\": \"acme\"}": "start a comment with #",
		`max_pages: "500"`:                  "max_pages: must be a whole number",
		"every: 24":                         "every: must be a length of time",
		"categories: https://a.example/c":   "categories: must be a list",
		"terms: {allow_crawling: please}":   "terms.allow_crawling: must be true or false",
		"robots: false":                     `unknown field "robots"`,
	} {
		_, err := readShop(t, text)
		assert.ErrorContains(t, err, want, text)
	}
}
