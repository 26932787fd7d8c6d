package plaintext_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"lowtide/shared/plaintext"
)

func TestClipKeepsCharactersWhole(t *testing.T) {
	for limit, want := range []string{"", "5", "5", "5", "5€", "5€!", "5€!"} {
		assert.Equal(t, want, plaintext.Clip("5€!", limit))
	}
	assert.Empty(t, plaintext.Clip("\x80\x80\x80", 2))
}

func TestStorable(t *testing.T) {
	assert.Equal(t, "café", plaintext.Storable("c\x00af\xffé"))
}
