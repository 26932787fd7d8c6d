// Package feeds_test sends feeds as retailers do, through the built program.
package feeds_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/upload"
	"lowtide/tests/rig"
)

var shared = &rig.Lowtide{Settings: []string{"LOWTIDE_ALLOW_NETWORKS=127.0.0.1/32"}}

func TestMain(m *testing.M) { rig.Main(m, shared) }

const header = "id,title,link,price\n"

// catalogue is a feed with a product at 10.00 for each letter.
func catalogue(letters string) string {
	text := header
	for _, letter := range letters {
		text += fmt.Sprintf("%c,,LINK/%[1]c,10.00 USD\n", letter)
	}
	return text
}

// listed returns the SKUs of a shop's listings that are not delisted, run together.
func listed(t *testing.T, shop *rig.Shop) (skus string) {
	conn := shared.Database(t)
	defer conn.Close(t.Context())
	require.NoError(t, conn.QueryRow(t.Context(), `
		SELECT coalesce(string_agg(sku, '' ORDER BY sku), '') FROM listings WHERE retailer_id = $1 AND availability <> 'delisted'`, shop.ID).Scan(&skus))
	return skus
}

func inBucket(key string) string { return filepath.Join(shared.Data, "s3", key) }

// store puts a feed in the shop's folder. Under a name that ends in .part, S3 has it but announces nothing.
func store(t *testing.T, shop *rig.Shop, name, text string) (key string) {
	key = upload.Incoming + shop.ID + "/" + name
	require.NoError(t, os.MkdirAll(filepath.Dir(inBucket(key)), 0o700))
	require.NoError(t, os.Rename(shop.Feed(text), inBucket(key)))
	return key
}

func await(t *testing.T, key string) upload.Report {
	report, err := shared.Admin().Await(t.Context(), key, func(upload.Report) {})
	require.NoError(t, err)
	return report
}

func reportOn(t require.TestingT, earlier upload.Report) upload.Report {
	return rig.RunJSON[upload.Report](t, shared, "feed", "report", fmt.Sprint(earlier.ID), "--retailer", earlier.Retailer)
}

func fails(t *testing.T, complaint string, args ...string) (stdout string) {
	stdout, stderr, err := shared.Try(args...)
	require.Error(t, err, strings.Join(args, " "))
	assert.Contains(t, stderr, complaint)
	return stdout
}
