package profile_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/browser/profile"
)

func TestOnlyAbandonedFoldersAreSweptAway(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	inUse, remove, err := profile.New()
	require.NoError(t, err)
	abandoned, unrelated := filepath.Join(os.TempDir(), "lowtide-chromium-1"), filepath.Join(os.TempDir(), "lowtide-other")
	for _, folder := range []string{inUse, abandoned, unrelated} {
		require.NoError(t, os.MkdirAll(filepath.Join(folder, "Default"), 0o700))
	}

	_, removeNext, err := profile.New()
	require.NoError(t, err)
	defer removeNext()

	assert.NoDirExists(t, abandoned)
	assert.DirExists(t, unrelated)
	assert.DirExists(t, inUse)
	remove()
	assert.NoDirExists(t, inUse)
}
