package alerts_test

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/alert"
	"lowtide/tests/rig"
)

func TestARestartRepeatsNothingAndLosesNothing(t *testing.T) {
	t.Parallel()
	own := rig.Own(t, settings("LOWTIDE_SMTP_URL=smtp://"+post.address)...)
	s := sceneOn(t, own)
	product := s.sell("earbuds", "200.00")
	s.watch(product, at180)
	s.watch(product, rig.Fields{"target_price": "160.00"})
	s.sell("earbuds", "175.00")
	key := s.receives(1).key()
	db := own.Database(t)
	rig.Eventually(t, func(t *assert.CollectT) {
		var unsent int
		require.NoError(t, db.QueryRow(s.Context(), `SELECT count(*) FROM messages`).Scan(&unsent))
		assert.Zero(t, unsent)
	})

	// It comes back with no mail settings, and so writes files.
	require.NoError(t, own.Stop(syscall.SIGKILL))
	own.Settings = settings()
	own.Start(t)
	s.replay(product)
	assert.Zero(t, s.status(key, "GET /alerts", nil), "the secret is kept")
	s.sell("earbuds", "155.00")
	var files []string
	rig.Eventually(t, func(t *assert.CollectT) {
		files, _ = filepath.Glob(filepath.Join(own.Data, "mail", "*.eml"))
		assert.NotEmpty(t, files)
	})
	require.Len(t, files, 1)
	raw, err := os.ReadFile(files[0])
	require.NoError(t, err)
	mail, err := readLetter(bytes.NewReader(raw))
	require.NoError(t, err)
	assert.Contains(t, mail.text, "155.00 USD at "+s.shop.ID+", was 175.00 USD")
	assert.NotContains(t, mail.text, "180.00")
	assert.Contains(t, string(raw), mail.link(alert.Manage))
	status, _ := browse(t, mail.link(alert.Manage), nil)
	assert.Equal(t, http.StatusOK, status)
	assert.Len(t, post.inbox(s.email), 1)
}
