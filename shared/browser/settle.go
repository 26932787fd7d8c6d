package browser

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/chromedp/cdproto/inspector"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"lowtide/shared/pace"
	"lowtide/shared/page"
	"lowtide/shared/polite"
)

const (
	lookEvery = 250 * time.Millisecond
	// A page with offers is done once nothing has been fetched or changed for calm. One with a clock
	// on it never stops changing, and one with no offers may be about to, so those get longCalm.
	calm, longCalm = 500 * time.Millisecond, 4 * time.Second
)

type snapshot struct {
	URL, HTML        string
	Complete, TooBig bool
}

const takeSnapshot = `(html => ({
	URL: location.href, TooBig: html.length > %d, HTML: html.length > %[1]d ? "" : html.toWellFormed(),
	Complete: document.readyState === "complete" && document.querySelector(%s) !== null,
}))(document.documentElement.outerHTML)`

// settle loads a page and returns it once its scripts are done with it, or else why they were not.
func settle(ctx context.Context, t *traffic) (*polite.Answer, error) {
	watch(ctx, t)
	selector, _ := json.Marshal(cmp.Or(t.job.WaitFor, "html"))
	look := chromedp.Evaluate[snapshot](fmt.Sprintf(takeSnapshot, page.MaxBytes, selector))
	loaded, err := chromedp.Call(ctx, cdppage.Navigate, cdppage.NavigateParams{URL: t.job.Plain.URL.String()})
	if err != nil || loaded.ErrorText != "" {
		return nil, cmp.Or(context.Cause(ctx), polite.Refuse(fmt.Sprint("Chromium cannot show it: ", loaded.ErrorText)))
	}
	var last []byte
	for changedAt := time.Now(); pace.Sleep(ctx, lookEvery) == nil; {
		idle := t.idleFor()
		if idle < calm {
			continue
		}
		// This fails while the page is going to another address.
		seen, err := chromedp.Run(ctx, look)
		if seen.TooBig {
			return nil, polite.TooLarge(page.MaxBytes)
		}
		address, unreadable := url.Parse(seen.URL)
		if err != nil || unreadable != nil || !seen.Complete {
			continue
		}
		answer := &polite.Answer{
			URL: address, At: t.job.Plain.At, Status: http.StatusOK,
			Header: http.Header{"Content-Type": {"text/html; charset=utf-8"}}, Body: []byte("<!DOCTYPE html>" + seen.HTML),
		}
		if !bytes.Equal(answer.Body, last) {
			last, changedAt = answer.Body, time.Now()
		}
		// A script that kept the tab busy may have asked for more meanwhile.
		switch idle = min(idle, t.idleFor()); {
		case (idle >= longCalm || idle >= calm && time.Since(changedAt) >= calm) && t.job.HasOffers(answer):
			return answer, nil
		case idle >= longCalm:
			return answer, t.excuse()
		}
	}
	return nil, context.Cause(ctx)
}

// watch dismisses dialogs, which stop a page until they are answered, and notices a crash.
func watch(ctx context.Context, t *traffic) {
	dialogs, crashes := chromedp.Events(ctx, cdppage.JavascriptDialogOpening), chromedp.Events(ctx, inspector.TargetCrashed)
	go func() {
		for _, err := range dialogs {
			if err == nil {
				_, _ = chromedp.Call(ctx, cdppage.HandleJavaScriptDialog, cdppage.HandleJavaScriptDialogParams{})
			}
		}
	}()
	go func() {
		for _, err := range crashes {
			if err == nil {
				t.abort(polite.Refuse("the page crashed its tab, as one does that takes too much memory"))
			}
		}
	}()
}
