//go:build real

// Package lambda_test runs each function's own binary through the Lambda Runtime API, with the
// settings that template.yaml gives it. `make test-lambda` builds and installs what it needs.
package lambda_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/tests/rig"
)

type check struct {
	function string
	run      func(*account, *testing.T)
}

// story is in order, since the samples are about one kettle and each step builds on the last.
var story = []check{
	{"migrate", (*account).makesBothSchemas},
	{"feed-ingest", (*account).publishesAFeed},
	{"price-pipeline", (*account).appliesAPrice},
	{"api", (*account).compares},
	{"event-stream", (*account).streamsAChange},
	{"history-writer", (*account).storesHistory},
	{"alert-checker", (*account).marksAnAlertDue},
	{"notifier", (*account).mailsTheAlert},
	{"anomaly-detector", (*account).withdrawsAnOutlier},
	{"search-indexer", (*account).indexesAProduct},
	{"relay", (*account).sendsOnWhatWasLeft},
	{"housekeeper", (*account).fetchesRates},
	{"feed-keeper", (*account).startsAFetch},
	{"connector-fetch", (*account).pollsASource},
	{"crawler", (*account).scrapesAShop},
	{"link-checker", (*account).findsADeadLink},
	{"monitor", (*account).reportsAndReplays},
	{"migrate", (*account).setsARestoredDatabaseApart},
}

func TestEveryFunctionHasACheck(t *testing.T) {
	mains, err := filepath.Glob(filepath.Join(rig.Root, "functions", "*", "bootstrap"))
	require.NoError(t, err)
	require.NotEmpty(t, mains)
	for _, main := range mains {
		name := filepath.Base(filepath.Dir(main))
		assert.True(t, slices.ContainsFunc(story, func(c check) bool { return c.function == name }), "add a check of %s to the story", name)
	}
}

func TestEachFunctionHandlesItsSample(t *testing.T) {
	require.DirExists(t, built, "run `make test-lambda`")
	a := newAccount(t)
	for _, step := range story {
		passed := t.Run(step.function, func(t *testing.T) {
			step.run(a, t)
			require.Contains(t, a.functions, step.function, "the check never ran its function")
		})
		require.True(t, passed, "the later steps need this one")
	}
}
