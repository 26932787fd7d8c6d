package link_test

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/link"
	"lowtide/shared/offer"
)

// These addresses are only parsed.
func TestWhichLinksAreFetched(t *testing.T) {
	for address := range strings.FieldsSeq(`
		https://shop.example/p https://a.b.test/p https://www.example.com/p https://EXAMPLE.org./p https://x.invalid/ ftp://shop.lan/p /p/1
		https://www.awin1.com/cread.php?m=1 https://click.linksynergy.com/link?id=1 https://acme.sjv.io/x https://amzn.to/x
		https://www.amazon.de/dp/B0?tag=me-21 https://www.ebay.com/itm/1?campid=5 https://go.shop.lan/c/12345/6/7
		https://shop.lan/aff_c?offer=1 https://net.lan/go?u=https%3A%2F%2Fshop.lan%2Fp https://shop.lan/p?affiliate_id=3`) {
		_, checkable := link.Checkable(address)
		assert.False(t, checkable, address)
	}
	for address, fetched := range map[string]string{
		"https://shop.lan/p?utm_source=a&size=4&gclid=1": "https://shop.lan/p?size=4",
		"https://myexample.lan/outdoor/clicker?tag=red":  "https://myexample.lan/outdoor/clicker?tag=red",
		"https://track.lan/c/shoes":                      "https://track.lan/c/shoes",
	} {
		parsed, checkable := link.Checkable(address)
		require.True(t, checkable, address)
		assert.Equal(t, fetched, parsed.String())
	}
}

func TestWhatCountsAsARedirectHome(t *testing.T) {
	for paths, home := range map[string]bool{
		"/p/1 /": true, "/p/1 /en-gb/": true, "/p/1 /de/index.html": true, "/?p=1 /": true, "/p/1 /?utm_source=404": true,
		"/p/1 /p/2": false, "/p/1 /?p=1": false, "/ /en/": false, "/p/1 /#/p/1": false, "/p/1 /kettle": false,
	} {
		from, to, _ := strings.Cut(paths, " ")
		a, _ := url.Parse(from)
		b, _ := url.Parse(to)
		assert.Equal(t, home, offer.LedHome(a, b), paths)
	}
}

func TestSilenceKillsALinkOnlyAfterThreeDays(t *testing.T) {
	var l link.Link
	start := time.Now()
	for now := start; l.DeadSince == nil; now = l.DueAt {
		l.Note(link.Silent, "timeout", now)
	}
	assert.WithinRange(t, *l.DeadSince, start.Add(72*time.Hour), start.Add(96*time.Hour))
	l.Note(link.Refused, "", l.DueAt)
	assert.NotNil(t, l.DeadSince, "only a 200 brings it back")
	l.Note(link.Alive, "", l.DueAt)
	assert.Zero(t, l.Health)

	l.Note(link.Silent, "timeout", start)
	l.Note(link.Silent, "timeout", start.Add(100*time.Hour))
	assert.Nil(t, l.DeadSince, "two checks are too few")
	l.Note(link.Refused, "", start.Add(101*time.Hour))
	l.Note(link.Silent, "timeout", start.Add(102*time.Hour))
	assert.Nil(t, l.DeadSince, "any answer starts the three days again")
}
