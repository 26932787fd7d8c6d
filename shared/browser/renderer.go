package browser

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"lowtide/shared/crawl"
	"lowtide/shared/polite"
)

// offline leaves Chromium no way to open a connection: its proxy has a name that never resolves, as
// no name or number does, and nothing may go around that proxy. So the only requests that succeed
// are those that Lowtide takes over and makes itself. WebSockets and WebRTC cannot be, and fail.
var offline = []chromedp.ExecAllocatorOption{
	chromedp.ProxyServer("http://nowhere.invalid"),
	chromedp.Flag("proxy-bypass-list", "<-loopback>"),
	chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"),
	chromedp.Flag("webrtc-ip-handling-policy", "disable_non_proxied_udp"),
	chromedp.Flag("force-webrtc-ip-handling-policy", "disable_non_proxied_udp"),
	chromedp.Flag("disable-features", "Translate,MediaRouter,WebRtcHideLocalIpsWithMdns"),
}

// Renderer implements crawl.Renderer, a page at a time.
type Renderer struct {
	chromium context.Context
	current  atomic.Pointer[traffic]
	scripts  scriptCache
	// unreachable has when each other site last failed to answer.
	unreachable sync.Map
}

// NewRenderer starts a Chromium that tells scripts the same name as servers are told.
func NewRenderer(ctx context.Context, options Options, userAgent string) (_ *Renderer, stop func(), _ error) {
	options.More = append(append(options.More, offline...),
		chromedp.UserAgent(userAgent), chromedp.WindowSize(1280, 2000), chromedp.Flag("disable-popup-blocking", false),
		chromedp.Flag("js-flags", "--max-old-space-size=512"))
	chromium, stop, err := Start(ctx, options)
	if err != nil {
		return nil, nil, err
	}
	r := &Renderer{chromium: chromium}
	// Asked of the browser and not of a tab, this covers frames and workers too.
	paused := chromedp.BrowserEvents(chromium, fetch.RequestPaused)
	if _, err := chromedp.CallBrowser(chromium, fetch.Enable, fetch.EnableParams{}); err != nil {
		stop()
		return nil, nil, err
	}
	go func() {
		for request, err := range paused {
			if err == nil {
				go r.answer(&request)
			}
		}
	}()
	return r, stop, nil
}

func (r *Renderer) answer(request *fetch.EventRequestPaused) {
	var answer *polite.Answer
	if page := r.current.Load(); page != nil {
		answer = page.serve(request)
	}
	// Neither call can succeed once the tab is closed, and then neither matters.
	if answer == nil {
		_, _ = chromedp.CallBrowser(r.chromium, fetch.FailRequest, fetch.FailRequestParams{RequestID: request.RequestID, ErrorReason: network.ErrorReasonBlockedByClient})
		return
	}
	reply := fetch.FulfillRequestParams{RequestID: request.RequestID, ResponseCode: int64(answer.Status), ResponsePhrase: "-", Body: append([]byte{}, answer.Body...)}
	for name, values := range answer.Header {
		for _, value := range values {
			reply.ResponseHeaders = append(reply.ResponseHeaders, &fetch.HeaderEntry{Name: name, Value: value})
		}
	}
	_, _ = chromedp.CallBrowser(r.chromium, fetch.FulfillRequest, reply)
}

// Render gives each page a profile of its own, whose workers and windows end with it.
func (r *Renderer) Render(ctx context.Context, job crawl.RenderJob) (*polite.Answer, error) {
	tab, closeTab := chromedp.NewContext(r.chromium, chromedp.WithNewBrowserContext())
	defer closeTab()
	if err := open(tab); err != nil {
		return nil, fmt.Errorf("%w: %w", crawl.ErrBrowserDied, err)
	}
	limited, cancel := context.WithTimeoutCause(tab, job.Limit, polite.Outage(fmt.Sprintf("the page did not settle in Chromium within %s", job.Limit)))
	defer cancel()
	rendering, abort := context.WithCancelCause(limited)
	defer abort(nil)
	defer context.AfterFunc(ctx, cancel)()
	page := newTraffic(rendering, abort, r, job)
	r.current.Store(page)
	defer r.current.Store(nil)

	answer, err := settle(rendering, page)
	refusal, refused := errors.AsType[rebuff](err)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case refused:
		return refusal.answer, nil
	case err != nil && !r.isAlive():
		return nil, crawl.ErrBrowserDied
	}
	return answer, err
}

// open makes a tab that saves no downloads.
func open(tab context.Context) error {
	if err := chromedp.Do(tab); err != nil {
		return err
	}
	_, err := chromedp.CallBrowser(tab, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior: cdpbrowser.SetDownloadBehaviorBehaviorDeny, BrowserContextID: chromedp.FromContext(tab).BrowserContextID,
	})
	return err
}

func (r *Renderer) isAlive() bool {
	ctx, cancel := context.WithTimeout(r.chromium, 10*time.Second)
	defer cancel()
	_, err := chromedp.Targets(ctx)
	return err == nil
}
