package crawl

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"time"

	"lowtide/shared/pace"
	"lowtide/shared/polite"
	"lowtide/shared/problem"
	"lowtide/shared/retailer"
)

const (
	maxAttempts = 3
	// maxTakes ends a page whose reading is always cut short, or kills its reader.
	maxTakes = 10
	// A run ends after this many refusals in a row, or this many pages in a row that get no answer.
	maxRefusals, maxOutages = 3, 10
	// blockPause is how long all instances, link checks included, leave a host alone after a block.
	blockPause = time.Hour
)

// worker reads a claimed run's pages, one at a time.
type worker struct {
	*Crawler
	*Claim
	shop    retailer.Retailer
	visitor *polite.Visitor
	// renderer is nil outside a browser task.
	renderer Renderer
	include  *regexp.Regexp
}

// work returns nil once no page waits for this kind of worker.
func (c *Crawler) work(ctx context.Context, claim *Claim, renderer Renderer) error {
	shop, err := c.Store.Retailer(ctx, claim.Retailer)
	if err != nil {
		return err
	}
	w := &worker{
		Crawler: c, Claim: claim, shop: shop, renderer: renderer, include: regexp.MustCompile(claim.Include),
		visitor: &polite.Visitor{Web: c.Web, Gap: claim.Gap(), Sites: map[string]bool{}, Timeout: time.Duration(claim.Timeout), RobotsSince: claim.Run.StartedAt},
	}
	for _, start := range append(claim.starts(), shop.Site) {
		if address, valid := parseLink(start); valid {
			w.visitor.Sites[polite.Site(address)] = true
		}
	}
	if claim.Run.Queued == 0 {
		err = c.Store.QueueLeads(ctx, claim, w.firstLeads())
	}
	for err == nil {
		var page *Page
		if page, err = w.take(ctx); err == nil {
			err = w.handle(ctx, page)
		}
	}
	if errors.Is(err, ErrNoPage) {
		return nil
	}
	return err
}

// take turns to the pages that earlier runs left out when no other waits.
func (w *worker) take(ctx context.Context) (*Page, error) {
	for {
		page, err := w.takeQueued(ctx)
		if !errors.Is(err, ErrNoPage) || w.Run.LeftOut == 0 || w.Run.Queued >= w.MaxPages {
			return page, err
		}
		if err := w.Store.QueueLeftOut(ctx, w.Claim); err != nil {
			return nil, err
		}
	}
}

// takeQueued also gives a crawler the browser's pages once there is no browser, to get from them what it can.
func (w *worker) takeQueued(ctx context.Context) (*Page, error) {
	page, err := w.Store.TakePage(ctx, w.Claim, w.state())
	if errors.Is(err, ErrNoPage) && w.NoBrowser != "" {
		return w.Store.TakePage(ctx, w.Claim, ForBrowser)
	}
	return page, err
}

// state is that of the pages that are this worker's.
func (w *worker) state() State {
	if w.renderer != nil {
		return ForBrowser
	}
	return ForCrawler
}

func (w *worker) firstLeads() (leads []Lead) {
	add := func(kind Kind, addresses []string) {
		for _, address := range addresses {
			leads = append(leads, w.lead(kind, address))
		}
	}
	if w.Run.Category != "" {
		add(Category, w.CategoriesLike(w.Run.Category))
		return leads
	}
	add(Category, w.Categories)
	add(Sitemap, w.Sitemaps)
	add(Product, w.Products)
	return leads
}

func (w *worker) lead(kind Kind, address string) Lead {
	if w.Browser == Always && kind != Sitemap {
		return Lead{Kind: kind, URL: address, State: ForBrowser}
	}
	return Lead{Kind: kind, URL: address, State: ForCrawler}
}

// handle reads a page and saves it with its counts. If it cannot be saved, the counts are as before.
func (w *worker) handle(ctx context.Context, page *Page) error {
	run := &w.Run
	before := run.Counts
	run.Failures = slices.Clone(run.Failures)
	page.State = Finished
	err := polite.Refuse(fmt.Sprintf("its reading was interrupted %d times", maxTakes))
	if page.Takes <= maxTakes {
		// A page that trips up its reader must not end the other shops' runs.
		err = problem.Contain(func() error { return w.read(ctx, page) })
	}
	if err != nil {
		run.Counts = before
		err = w.cope(ctx, page, err)
	}
	if err == nil {
		if run.Problem = ""; w.renderer != nil {
			w.DeadTasks = 0
		}
		err = w.Store.SavePageOfRun(ctx, w.Claim, page)
	}
	if err != nil {
		run.Counts = before
	}
	return err
}

var (
	errNeedsBrowser = errors.New("the page needs Chromium")
	errChallenge    = errors.New("the site answered with a CAPTCHA or a bot check")
)

// rebuff is a status by which a site refuses Lowtide or, if it is slowDown, asks it to wait.
type rebuff struct {
	answer   string
	slowDown bool
}

func (r rebuff) Error() string { return r.answer }

// cope decides what a page's failure means for the page and the run. It returns only what stops the work.
func (w *worker) cope(ctx context.Context, page *Page, cause error) error {
	address, _ := url.Parse(page.URL)
	refused, isRebuff := errors.AsType[rebuff](cause)
	_, isFinal := errors.AsType[polite.Refusal](cause)
	_, isOutage := errors.AsType[polite.Unreachable](cause)
	later, isLater := errors.AsType[*pace.Later](cause)
	if isRebuff {
		w.Refusals++
	}
	// Only pages that used to answer say anything of the shop as a whole.
	if isOutage && !page.Memory.Failing {
		w.Outages++
		page.Memory.Failing = true
	}
	switch {
	case errors.Is(cause, errNeedsBrowser) && w.NoBrowser != "":
		return w.giveUp(ctx, page, errors.New(w.NoBrowser))
	case errors.Is(cause, errNeedsBrowser):
		page.State = ForBrowser
		return nil
	case errors.Is(cause, errChallenge) || isRebuff && (w.Refusals >= maxRefusals || !refused.slowDown && w.Run.Pages == 0 && page.Kind != Product):
		return w.blocked(ctx, address, cause)
	case isLater && later.Wait > w.visitor.GapAt(address)+polite.Patience:
		return ending{Blocked, fmt.Sprintf("%s has refused Lowtide or asked it to wait, and is left alone for another %s", address.Host, later.Wait.Round(time.Second))}
	case isOutage && w.Outages >= maxOutages:
		return ending{Failed, fmt.Sprintf("the shop seems to be down; %s: %v", page.URL, cause)}
	case (isOutage || refused.slowDown) && page.Attempts+1 < maxAttempts:
		page.Attempts++
		page.State = w.state()
		return w.Web.LeaveAlone(ctx, address, time.Second<<(2*w.Refusals)*time.Duration(page.Attempts))
	case isOutage || isRebuff || isFinal:
		return w.giveUp(ctx, page, cause)
	}
	return cause
}

// blocked backs off. Another proxy or the browser would be a way around the shop's refusal, so neither is tried.
func (w *worker) blocked(ctx context.Context, address *url.URL, cause error) error {
	if err := w.Web.LeaveAlone(ctx, address, blockPause); err != nil {
		return err
	}
	return ending{Blocked, fmt.Sprintf("%s: %v. Lowtide is backing off; ask the shop to admit its user agent", address, cause)}
}
