package browser

import (
	"net/http"
	"net/url"
	"regexp"
	"sync"

	"lowtide/shared/polite"
)

// scriptCache spares a shop the sending of the same scripts for each page of a batch.
type scriptCache struct {
	mutex   sync.Mutex
	answers map[string]*polite.Answer
	bytes   int
}

const maxCachedBytes = 128 << 20

var uncacheable = regexp.MustCompile(`(?i)no-store|private`)

func (c *scriptCache) get(address *url.URL) *polite.Answer {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.answers[address.String()]
}

func (c *scriptCache) put(answer *polite.Answer) {
	if answer.Status != http.StatusOK || uncacheable.MatchString(answer.Header.Get("Cache-Control")) {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.bytes += len(answer.Body); c.answers == nil || c.bytes > maxCachedBytes {
		c.answers, c.bytes = map[string]*polite.Answer{}, len(answer.Body)
	}
	c.answers[answer.URL.String()] = answer
}
