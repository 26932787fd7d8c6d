package link

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"lowtide/shared/offer"
	"lowtide/shared/pace"
	"lowtide/shared/polite"
)

// visit is one claim's checks of a host.
type visit struct {
	*Checker
	host    string
	visitor *polite.Visitor
	// unreachable has the origins whose robots.txt got no answer, which stands for all their links.
	unreachable map[string]error
	refusals    int
}

func (v *visit) checkAll(ctx context.Context) error {
	v.visitor = &polite.Visitor{Web: v.Web, Timeout: 20 * time.Second}
	for {
		links, err := v.Store.DueLinks(ctx, v.host, batchSize)
		if err == nil {
			err = v.checkBatch(ctx, links)
		}
		if err != nil || len(links) < batchSize {
			return err
		}
		// Links that need no request would otherwise go by as fast as the database can write.
		if err := pace.Sleep(ctx, time.Second); err != nil {
			return err
		}
	}
}

// checkBatch saves a link that died or came back at once, and the others together.
func (v *visit) checkBatch(ctx context.Context, links []Link) (err error) {
	saved, checked := 0, 0
	for checked < len(links) && err == nil {
		link := &links[checked]
		verdict, reason, failure := v.check(ctx, link)
		if err = failure; verdict == Unasked && err != nil {
			break
		}
		wasDead := link.DeadSince != nil
		link.Note(verdict, reason, time.Now())
		if checked++; err == nil && wasDead != (link.DeadSince != nil) {
			err, saved = v.save(ctx, links[saved:checked]), checked
		}
	}
	return errors.Join(err, v.save(ctx, links[saved:checked]))
}

func (v *visit) save(ctx context.Context, links []Link) error {
	if len(links) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	entries, err := v.Store.SaveLinks(ctx, links)
	if err == nil && len(entries) > 0 {
		v.Relay.Send(ctx, entries)
	}
	return err
}

// check returns an error if the host is to be left for now.
func (v *visit) check(ctx context.Context, link *Link) (_ Verdict, reason string, _ error) {
	address, checkable := Checkable(link.URL)
	if !checkable || link.Skip {
		return Unasked, "", nil
	}
	if v.visitor.Gap = 0; link.RequestsPerSecond > 0 {
		v.visitor.Gap = time.Duration(float64(time.Second) / link.RequestsPerSecond)
	}
	v.visitor.Sites = map[string]bool{polite.Site(address): true}
	answer, err := v.fetch(ctx, address)
	_, refused := errors.AsType[polite.Refusal](err)
	_, silent := errors.AsType[polite.Unreachable](err)
	switch {
	case refused:
		return Unasked, "", nil
	case silent:
		return Silent, strings.Trim(fmt.Sprintf("%.200q", err.Error()), `"`), nil
	case err != nil:
		return Unasked, "", err
	}
	verdict, reason := judge(address, answer)
	if verdict != Refused {
		v.refusals = 0
	} else if v.refusals++; v.refusals >= maxRefusals || answer.Status == http.StatusTooManyRequests {
		err = &pace.Later{Wait: cmp.Or(pace.RetryAfter(answer.Header), refusalPause)}
	}
	return verdict, reason, err
}

// fetch uses GET, since many shops answer HEAD wrongly, but reads none of the page.
func (v *visit) fetch(ctx context.Context, address *url.URL) (*polite.Answer, error) {
	origin := address.Scheme + address.Host
	if v.unreachable[origin] == nil {
		_, v.unreachable[origin] = v.visitor.Rules(ctx, address)
	}
	if err := v.unreachable[origin]; err != nil {
		return nil, err
	}
	return v.visitor.Get(ctx, address, func(r *polite.Request) error {
		if r.Cut = true; isClick(r.URL) {
			return polite.Refuse("it leads to an affiliate's link")
		}
		return nil
	})
}

func judge(asked *url.URL, answer *polite.Answer) (_ Verdict, reason string) {
	switch status := answer.Status; {
	case status == http.StatusNotFound || status == http.StatusGone:
		return Gone, answer.String()
	case status >= http.StatusInternalServerError:
		return Silent, answer.String()
	case status >= http.StatusMultipleChoices:
		return Refused, ""
	case offer.LedHome(asked, answer.URL):
		return Gone, "it redirects to the home page"
	}
	return Alive, ""
}
