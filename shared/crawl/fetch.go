package crawl

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"lowtide/shared/offer"
	"lowtide/shared/page"
	"lowtide/shared/polite"
)

const (
	// EvidencePrefix starts the key of every stored page, which is kept for EvidenceAge.
	EvidencePrefix = "pages/"
	EvidenceAge    = 30 * 24 * time.Hour
	// memoryAge is how long an unchanged page is trusted. Then it is read and stored again, so that
	// its evidence never expires while it is cited, and a better extractor gets to see it.
	memoryAge = 7 * 24 * time.Hour
)

// Memory is the last reading of a page that found something, and how to tell that it still holds.
type Memory struct {
	Reading
	// URL is where redirects led.
	URL, ETag, Modified, Hash, HTMLKey string
	ReadAt                             time.Time
	Rendered                           bool
	// Failing means that it has not answered since.
	Failing bool
}

// errGone is the refusal of a page that the shop no longer has.
var errGone = polite.Refuse("the page is gone")

// barren is a page that was read, and has nothing on it.
type barren struct {
	reason, htmlKey string
}

func (b barren) Error() string { return b.reason }

// look brings a page's memory up to date, and returns when the shop was asked.
func (w *worker) look(ctx context.Context, p *Page) (at time.Time, err error) {
	memory, run := &p.Memory, &w.Run
	// The HTML of a rendered page stays the same while its prices change.
	trusted := time.Since(memory.ReadAt) < memoryAge
	answer, err := w.fetch(ctx, p, trusted && !memory.Rendered)
	if err != nil {
		return at, err
	}
	if trusted && !memory.Rendered && (answer.Status == http.StatusNotModified || hashOf(answer) == memory.Hash) {
		if answer.Status != http.StatusNotModified {
			memory.ETag, memory.Modified = validators(answer)
		}
		w.Refusals, w.Outages, memory.Failing = 0, 0, false
		run.Pages++
		run.Unchanged++
		return answer.At, nil
	}
	reading, answer, rendered, err := w.interpret(ctx, p, answer)
	if err != nil {
		return at, err
	}
	w.Refusals, w.Outages, memory.Failing = 0, 0, false
	if run.Pages++; rendered {
		run.Rendered++
	}
	fresh := Memory{Reading: reading, URL: answer.URL.String(), Hash: hashOf(answer), ReadAt: answer.At, Rendered: rendered}
	fresh.ETag, fresh.Modified = validators(answer)
	switch {
	case trusted && fresh.Hash == memory.Hash:
		fresh.HTMLKey, fresh.ReadAt = memory.HTMLKey, memory.ReadAt
		run.Unchanged++
	case p.Kind != Sitemap && (!p.Unsure || !reading.isEmpty()):
		if fresh.HTMLKey, err = w.keep(ctx, answer, fresh.Hash); err != nil {
			return at, err
		}
	}
	if reading.isEmpty() {
		return answer.At, barren{reading.complaint(p.Kind), fresh.HTMLKey}
	}
	*memory = fresh
	return answer.At, nil
}

// fetch returns a page's plain answer, which is a success or, if it was asked for on condition, a 304.
func (w *worker) fetch(ctx context.Context, p *Page, onCondition bool) (*polite.Answer, error) {
	address, _ := url.Parse(p.URL)
	var conditional bool
	answer, err := w.visitor.Get(ctx, address, func(r *polite.Request) error {
		r.MaxBytes = page.MaxBytes
		r.Header.Set("Accept", "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8")
		if conditional = onCondition && r.URL.String() == p.Memory.URL; conditional && p.Memory.ETag != "" {
			r.Header.Set("If-None-Match", p.Memory.ETag)
		} else if conditional && p.Memory.Modified != "" {
			r.Header.Set("If-Modified-Since", p.Memory.Modified)
		}
		switch {
		case p.Kind == Sitemap:
			r.MaxBytes = maxSitemapBytes
			return nil
		case p.Kind == Product && offer.LedHome(address, r.URL):
			return errGone
		}
		return w.checkSite(r.URL)
	})
	if err != nil || conditional && answer.Status == http.StatusNotModified {
		return answer, err
	}
	return answer, checkStatus(answer)
}

func checkStatus(answer *polite.Answer) error {
	if answer.Status/100 == 2 {
		return nil
	}
	if parsed, err := parse(answer); err == nil && parsed.Blocked() && answer.Status != http.StatusTooManyRequests {
		return errChallenge
	}
	switch answer.Status {
	case http.StatusNotFound, http.StatusGone:
		return fmt.Errorf("%w: %s", errGone, answer)
	case http.StatusTooManyRequests:
		return rebuff{answer: answer.String(), slowDown: true}
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusUnavailableForLegalReasons:
		return rebuff{answer: answer.String()}
	}
	if answer.Status >= http.StatusInternalServerError || answer.Status == http.StatusRequestTimeout {
		return polite.Outage(answer.String())
	}
	return polite.Refuse(answer.String())
}

func hashOf(answer *polite.Answer) string {
	// Links are relative to the address, so the same bytes elsewhere are another page.
	return fmt.Sprintf("%x", sha256.Sum256(append([]byte(answer.URL.String()+"\n"), answer.Body...)))[:32]
}

// validators leaves out a time of change so recent that the page could change again within its second.
func validators(answer *polite.Answer) (etag, modified string) {
	changed, _ := http.ParseTime(answer.Header.Get("Last-Modified"))
	if sent, _ := http.ParseTime(answer.Header.Get("Date")); sent.After(changed) {
		modified = answer.Header.Get("Last-Modified")
	}
	return answer.Header.Get("ETag"), modified
}

// keep stores a page as evidence. The note comes first, so that no object is ever without one.
func (w *worker) keep(ctx context.Context, answer *polite.Answer, hash string) (string, error) {
	key := fmt.Sprintf("%s%s/%s-%s.html.gz", EvidencePrefix, w.Retailer, answer.At.UTC().Format(time.DateOnly), hash)
	if err := w.Store.NoteEvidence(ctx, key); err != nil {
		return "", err
	}
	return key, w.Evidence.PutPage(ctx, key, answer.Body)
}
