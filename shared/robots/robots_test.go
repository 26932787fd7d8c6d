package robots_test

import (
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"lowtide/shared/robots"
)

func allows(t require.TestingT, file, path string) bool {
	address, err := url.Parse("https://shop.example" + path)
	require.NoError(t, err)
	rules := robots.Parse([]byte(file), "lowtide")
	return rules.Allows(address)
}

func TestRules(t *testing.T) {
	const all = "User-agent: *\n"
	for _, c := range []struct{ name, file, allowed, disallowed string }{
		{"no file", "", "/ /a", ""},
		{"an empty rule", all + "Disallow:", "/a", ""},
		{"everything but the file itself", all + "Disallow: /", "/robots.txt", "/ /a ?q"},
		{"a tie", all + "Disallow: /p\nAllow: /p", "/p", ""},
		{"a tie, the other way", all + "Allow: /p\nDisallow: /p", "/p", ""},
		{"the longest rule", all + "Allow: /a/\nDisallow: /a/b\nAllow: /a/b/c", "/a/x /a/b/c", "/a/b /a/bc"},
		{"a wildcard counts as one byte", all + "Disallow: /*.x\nAllow: /ab.x", "/ab.x", "/a.x /b/c.xy"},
		{"an anchor", all + "Disallow: /*.pdf$\nDisallow: /$", "/a.pdf?x /a.pdfs /a", "/a.pdf /a.pdf.pdf /"},
		{"the query", all + "Disallow: /*?sort=", "/c /c?page=2", "/c?sort=price"},
		{"letter case", "USER-AGENT: LOWTIDE\nDISALLOW: /Cart", "/cart", "/Cart"},
		{"needless escapes", all + "Disallow: /%62az\nDisallow: /qux", "", "/baz /%71ux"},
		{"other alphabets", all + "Disallow: /ツ\nDisallow: /%c3%a4", "", "/%E3%83%84 /ä"},
		{"an escaped slash", all + "Disallow: /a%2Fb", "/a/b", "/a%2fb"},
		{"a literal star and dollar", all + "Disallow: /a-%2A\nDisallow: /b$c", "/a-x /b", "/a-* /b$c /b%24c"},
		{"brackets", all + "Disallow: /*filter[size]", "", "/c?filter%5Bsize%5D=4 /c?filter[size]=4"},
		{"a shorter or longer name", "User-agent: low\nUser-agent: lowtide-news\nDisallow: /", "/a", ""},
		{"a name with a version", "User-agent: Lowtide/1.0\nDisallow: /", "", "/a"},
		{"our group replaces the general one", all + "Disallow: /a\nUser-agent: lowtide\nDisallow: /b", "/a", "/b"},
		{"our empty group", all + "Disallow: /\nUser-agent: lowtide", "/a", ""},
		{"groups are merged", "User-agent: lowtide\nDisallow: /a\nUser-agent: x\nDisallow: /b\nUser-agent: y\n\nUser-agent: lowtide\nDisallow: /c", "/b", "/a /c"},
		{"other records split no group", "User-agent: lowtide\nSitemap: /s\nCrawl-delay: 1\nUser-agent: x\nDisallow: /a", "", "/a"},
		{"bad lines", "Disallow: /b\n" + all + "Crawl-delay: soon\n<html>\nDisallow: /a # why", "/b", "/a"},
		{"a byte order mark and old line ends", "\uFEFFUser-agent : *\rDisallow :\t/a\r\n", "", "/a"},
		{"500 KiB", all + strings.Repeat("# padding\n", 51_000) + "Disallow: /a", "", "/a"},
		{"a line cut by the limit", all + "Disallow: /\n" + strings.Repeat("\n", robots.MaxBytes-len(all)-21) + "Allow: /about-us", "", "/a"},
	} {
		t.Run(c.name, func(t *testing.T) {
			for path := range strings.FieldsSeq(c.allowed) {
				assert.True(t, allows(t, c.file, path), path)
			}
			for path := range strings.FieldsSeq(c.disallowed) {
				assert.False(t, allows(t, c.file, path), path)
			}
		})
	}
}

func TestDelayAndSitemaps(t *testing.T) {
	rules := robots.Parse([]byte("Sitemap: https://shop.example/s.xml\nUser-agent: *\nCrawl-delay: 2.5\nUser-agent: x\nDisallow:\nUser-agent: y\nCrawl-delay: 60"), "lowtide")
	assert.Equal(t, 2500*time.Millisecond, rules.Delay)
	assert.Equal(t, []string{"https://shop.example/s.xml"}, rules.Sitemaps)
	for text, delay := range map[string]time.Duration{"-1": 0, "NaN": 0, "1e30": 24 * time.Hour} {
		assert.Equal(t, delay, robots.Parse([]byte("User-agent: *\nCrawl-delay: "+text), "lowtide").Delay, text)
	}
}

func TestWildcardsMatchAsARegularExpressionDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pattern, path := rapid.StringMatching(`/[ab/*]{0,6}\$?`).Draw(t, "pattern"), rapid.StringMatching(`/[ab/]{0,8}`).Draw(t, "path")
		matches := regexp.MustCompile("^" + strings.ReplaceAll(pattern, "*", ".*")).MatchString(path)
		assert.Equal(t, !matches, allows(t, "User-agent: *\nDisallow: "+pattern, path))
	})
}

// Whatever else a file holds, a further Disallow allows nothing new, and another crawler's group changes nothing.
func FuzzParse(f *testing.F) {
	f.Add("User-agent: *\nDisallow: /a*b$\nAllow: /%61\nCrawl-delay: 1", "/axb")
	f.Add("user-agent:lowtide\rallow:*\xff%\ndisallow:$", "/%zz")
	f.Fuzz(func(t *testing.T, file, path string) {
		allowedBy := func(file string) bool {
			rules := robots.Parse([]byte(file), "lowtide")
			require.GreaterOrEqual(t, rules.Delay, time.Duration(0))
			return rules.Allows(&url.URL{Path: path})
		}
		allowed := allowedBy(file)
		require.True(t, allowed || !allowedBy(file+"\nDisallow: /"))
		require.Equal(t, allowed, allowedBy(file+"\nDisallow:\nUser-agent: other\nDisallow: /\nAllow: /a"))
	})
}
