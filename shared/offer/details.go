package offer

import (
	"maps"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"lowtide/shared/plaintext"
)

// Longer text is cut, in bytes: it describes a product and never decides a price.
const (
	MaxTitleLength       = 1000
	MaxDescriptionLength = 2000
	maxNameLength        = 255
	maxAttributes        = 64
)

// Tidy bounds the details, and drops what no store or page should be given.
func (d *Details) Tidy() {
	d.Title = tidy(d.Title, MaxTitleLength)
	d.Description = tidy(d.Description, MaxDescriptionLength)
	d.Brand = tidy(d.Brand, maxNameLength)
	d.MPN = tidy(d.MPN, maxNameLength)
	d.Category = tidy(d.Category, MaxTitleLength)
	if len(d.ImageURL) > MaxURLLength || !IsWebAddress(d.ImageURL) {
		d.ImageURL = ""
	}
	if len(d.Attributes) == 0 {
		return
	}
	names := slices.Sorted(maps.Keys(d.Attributes))
	attributes := make(map[string]string, len(names))
	for _, name := range names[:min(len(names), maxAttributes)] {
		attributes[tidy(name, maxNameLength)] = tidy(d.Attributes[name], maxNameLength)
	}
	d.Attributes = attributes
}

func tidy(text string, limit int) string {
	return strings.ReplaceAll(plaintext.Clip(text, limit), "\x00", "")
}

// Digest changes when any detail does, so that unchanged details need not be read or written.
func (d *Details) Digest() int64 {
	sum := digest(d.Title, d.Description, d.Brand, d.GTIN, d.MPN, d.Category, d.ImageURL)
	for name, value := range d.Attributes {
		sum += digest(name, value)
	}
	return int64(sum)
}

func digest(texts ...string) uint64 {
	var sum uint64
	for _, text := range texts {
		sum = sum*1_000_003 + xxhash.Sum64String(text)
	}
	return sum
}
