package scraping_test

import (
	"crypto/rand"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/joho/godotenv"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/crawl"
	"lowtide/shared/postgres"
	"lowtide/shared/redis"
	"lowtide/tests/rig"
)

// confine gives the browser its logins as a deployment does, and returns the settings of its task.
func confine(t *testing.T, lowtide *rig.Lowtide) map[string]string {
	const user = "lowtide_browser"
	password, settings := "it's "+rand.Text(), maps.Clone(lowtide.Env)
	owner, err := postgres.Open(t.Context(), settings["LOWTIDE_POSTGRES_URL"])
	require.NoError(t, err)
	defer owner.Close()
	require.NoError(t, owner.AdmitBrowser(t.Context(), user, "an earlier one"))
	_, err = lowtide.Database(t).Exec(t.Context(), `GRANT SELECT ON shoppers TO `+user+`; GRANT UPDATE (price) ON listings TO `+user)
	require.NoError(t, err)
	require.NoError(t, owner.AdmitBrowser(t.Context(), user, password), "each deployment does it again")

	rules, err := os.ReadFile(filepath.Join(rig.Root, "infra", "cdk", "browser.acl"))
	require.NoError(t, err)
	setUser := []any{"ACL", "SETUSER", user, ">" + password}
	for rule := range strings.FieldsSeq(string(rules)) {
		setUser = append(setUser, rule)
	}
	for _, node := range lowtide.RedisNodes(t) {
		require.NoError(t, node.Do(t.Context(), setUser...).Err())
	}

	for _, name := range []string{"LOWTIDE_POSTGRES_URL", "LOWTIDE_REDIS_URL"} {
		address, err := url.Parse(settings[name])
		require.NoError(t, err)
		address.User = url.UserPassword(user, password)
		settings[name] = address.String()
	}
	return settings
}

func TestTheBrowserWorksWithItsOwnLoginsAndReachesNothingElse(t *testing.T) {
	t.Parallel()
	program := filepath.Join(t.TempDir(), "task")
	lowtide := rig.Own(t, allowLoopback, "LOWTIDE_BROWSER_PROGRAM="+program)
	settings := confine(t, lowtide)
	// As on Fargate, the task has its settings from its environment and none from the crawler.
	require.NoError(t, godotenv.Write(settings, program+".env"))
	require.NoError(t, os.WriteFile(program, fmt.Appendf(nil, "#!/bin/sh\nset -a; . \"$0.env\"\nexec %q render \"$3\" \"$4\"", rig.Program), 0o700))

	t.Run("it crawls", func(t *testing.T) {
		s := newSite(t, lowtide)
		s.stockByScript("a=10.00", "b=20.00", "gone=30.00")
		s.sellByScript("11.00")
		s.sell("b", "21.00")
		run := s.first("categories: [SITE/c/all]\nbrowser: always")
		is(t, run, crawl.Done, 3, 2, 1)
		assert.Equal(t, 3, run.Rendered)
		s.shows("a", "11.00")
	})

	t.Run("it ends a run that is blocked", func(t *testing.T) {
		s := newSite(t, lowtide)
		s.answer("/c/all", http.StatusForbidden)
		is(t, s.first("categories: [SITE/c/all]\nbrowser: always"), crawl.Blocked, 0, 0, 0)
	})

	t.Run("in PostgreSQL", func(t *testing.T) {
		task, err := pgx.Connect(t.Context(), settings["LOWTIDE_POSTGRES_URL"])
		require.NoError(t, err)
		defer task.Close(t.Context())
		for _, statement := range []string{
			`SELECT FROM shoppers`, `SELECT FROM alerts`, `SELECT FROM channels`, `SELECT FROM mailboxes`, `SELECT FROM messages`,
			`SELECT FROM api_keys`, `SELECT FROM sessions`, `SELECT FROM sources`, `SELECT FROM feeds`, `SELECT FROM change_log`,
			`UPDATE listings SET price = 1`, `UPDATE listing_details SET url = ''`, `UPDATE links SET dead_since = now()`,
			`UPDATE crawl_shops SET definition = '{}'`, `DELETE FROM crawl_shops`, `CREATE ROLE another`,
		} {
			_, err := task.Exec(t.Context(), statement)
			assert.ErrorContains(t, err, "permission denied", statement)
		}
	})

	t.Run("in Redis", func(t *testing.T) {
		task, err := redis.Open(settings["LOWTIDE_REDIS_URL"], settings["LOWTIDE_REDIS_CLUSTER"] == "true")
		require.NoError(t, err)
		defer task.Close()
		require.NoError(t, task.DeferTurns(t.Context(), "host:shop.example", 0))
		assert.ErrorContains(t, task.DeferTurns(t.Context(), "an-api-key", 0), "NOPERM")
	})
}
