package browser

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"lowtide/shared/crawl"
	"lowtide/shared/pace"
	"lowtide/shared/page"
	"lowtide/shared/polite"
)

// What one page may fetch.
const (
	maxRequests, maxAtOnce = 300, 6
	maxTotalBytes          = 64 << 20
	// maxRepeats ends the polling of a page that never stops asking one address for news.
	maxRepeats = 3
)

// outagePause keeps page after page from waiting for another site that is down.
const outagePause = 2 * time.Minute

// traffic makes one page's requests.
type traffic struct {
	ctx      context.Context
	abort    context.CancelCauseFunc
	renderer *Renderer
	job      crawl.RenderJob
	frame    cdp.FrameID
	slots    chan struct{}

	mutex                    sync.Mutex
	opened                   bool
	requests, pending, bytes int
	asked                    map[string]int
	activeAt                 time.Time
	mishap                   error
}

// rebuff is an answer that stands for the whole page: its own error, or that of a part which it needed.
type rebuff struct{ answer *polite.Answer }

func (r rebuff) Error() string { return r.answer.String() }

func newTraffic(ctx context.Context, abort context.CancelCauseFunc, renderer *Renderer, job crawl.RenderJob) *traffic {
	return &traffic{
		ctx: ctx, abort: abort, renderer: renderer, job: job, frame: cdp.FrameID(chromedp.FromContext(ctx).Target.TargetID),
		slots: make(chan struct{}, maxAtOnce), asked: map[string]int{}, activeAt: time.Now(),
	}
}

// serve returns nil for a request that is to fail.
func (t *traffic) serve(paused *fetch.EventRequestPaused) *polite.Answer {
	switch paused.ResourceType {
	case network.ResourceTypeStylesheet:
		// Some scripts give up if a style sheet fails, but none needs what is in it.
		return &polite.Answer{Status: http.StatusOK, Header: http.Header{"Content-Type": {"text/css"}, "Access-Control-Allow-Origin": {"*"}}}
	case network.ResourceTypeDocument, network.ResourceTypeScript, network.ResourceTypeXHR, network.ResourceTypeFetch, network.ResourceTypePreflight, network.ResourceTypeOther:
	default:
		return nil
	}
	isPage := paused.ResourceType == network.ResourceTypeDocument && paused.FrameID == t.frame
	if isPage && t.open() {
		return t.job.Plain
	}
	request, err := translate(paused.Request)
	if err != nil || request.URL.Path == "/favicon.ico" || !t.begin(&request) {
		return nil
	}
	answer, err := t.fetch(request, paused.ResourceType == network.ResourceTypeScript)
	t.end(&request, answer, err)
	if cause := t.fatal(request.URL, isPage, answer, err); cause != nil {
		t.abort(cause)
		return nil
	}
	return answer
}

func translate(asked *network.Request) (request polite.Request, err error) {
	request = polite.Request{Method: asked.Method, Header: http.Header{}, MaxBytes: page.MaxBytes}
	for name, value := range asked.Headers {
		request.Header.Set(name, fmt.Sprint(value))
	}
	for _, part := range asked.PostDataEntries {
		request.Body = append(request.Body, part.Bytes...)
	}
	request.URL, err = url.Parse(asked.URL)
	return request, err
}

func (t *traffic) isOwn(address *url.URL) bool {
	return polite.Site(address) == polite.Site(t.job.Plain.URL)
}

func (t *traffic) fetch(request polite.Request, isScript bool) (*polite.Answer, error) {
	if cached := t.renderer.scripts.get(request.URL); isScript && cached != nil {
		return cached, nil
	}
	if at, failed := t.renderer.unreachable.Load(polite.Host(request.URL)); failed && time.Since(at.(time.Time)) < outagePause {
		return nil, polite.Outage(request.URL.Host + " did not answer a moment ago")
	}
	t.slots <- struct{}{}
	defer func() { <-t.slots }()
	answer, err := t.job.Visitor.Do(t.ctx, request)
	if _, down := errors.AsType[polite.Unreachable](err); down && !t.isOwn(request.URL) {
		t.renderer.unreachable.Store(polite.Host(request.URL), time.Now())
	}
	if err == nil && isScript {
		t.renderer.scripts.put(answer)
	}
	return answer, err
}

// fatal returns why a request's result ends the whole page, if it does.
func (t *traffic) fatal(address *url.URL, isPage bool, answer *polite.Answer, err error) error {
	_, refused := errors.AsType[polite.Refusal](err)
	_, down := errors.AsType[polite.Unreachable](err)
	_, later := errors.AsType[*pace.Later](err)
	switch {
	case err == nil && (isPage && answer.Status >= http.StatusBadRequest || t.isOwn(address) && answer.Status == http.StatusTooManyRequests):
		return rebuff{answer}
	case !isPage && (refused || down || later && !t.isOwn(address)):
		return nil
	}
	return err
}

// open reports whether this is the first request for the page itself, which has been fetched already.
func (t *traffic) open() bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	first := !t.opened
	t.opened = true
	return first
}

// clockReading matches the time or random number that a poll adds to get past caches.
var clockReading = regexp.MustCompile(`\b1[6-9]\d{11}\b|\b0\.\d{8,}`)

func (t *traffic) begin(request *polite.Request) bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	question := request.URL.Host + request.URL.Path + clockReading.ReplaceAllString(request.URL.RawQuery+string(request.Body), "")
	if t.asked[question] == maxRepeats {
		return false
	}
	if t.requests++; t.requests > maxRequests {
		t.abort(polite.Refuse(fmt.Sprintf("the page makes more than %d requests", maxRequests)))
		return false
	}
	t.asked[question]++
	t.pending++
	return true
}

func (t *traffic) end(request *polite.Request, answer *polite.Answer, err error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.pending, t.activeAt = t.pending-1, time.Now()
	_, down := errors.AsType[polite.Unreachable](err)
	switch _, refused := errors.AsType[rebuff](t.mishap); {
	case refused || !t.isOwn(request.URL):
	case down || errors.Is(err, polite.ErrDisallowed):
		t.mishap = fmt.Errorf("the page's scripts need %s: %w", request.URL.Path, err)
	case err == nil && (answer.Status == http.StatusForbidden || answer.Status >= http.StatusInternalServerError):
		t.mishap = rebuff{answer}
	}
	if answer == nil {
		return
	}
	if t.bytes += len(answer.Body); t.bytes > maxTotalBytes {
		t.abort(polite.TooLarge(maxTotalBytes))
	}
}

// idleFor is how long no request has been under way.
func (t *traffic) idleFor() time.Duration {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.pending > 0 {
		return 0
	}
	return time.Since(t.activeAt)
}

// excuse says why a page may have stayed empty, if a request to its own site came to nothing.
func (t *traffic) excuse() error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.mishap
}
