package polite

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"lowtide/shared/pace"
	"lowtide/shared/robots"
)

// RobotsStore shares each origin's robots.txt among instances.
type RobotsStore interface {
	// RobotsFile returns the zero time if there is none.
	RobotsFile(ctx context.Context, origin string) (file []byte, fetchedAt time.Time, err error)
	SaveRobotsFile(ctx context.Context, origin string, file []byte) error
}

const (
	robotsMaxAge = 23 * time.Hour
	// slowDownPause follows a 429 for robots.txt itself that names no time.
	slowDownPause = 10 * time.Minute
)

// origin is a scheme, host and port, which has one robots.txt.
type origin struct {
	name    string
	delay   atomic.Int64
	reading sync.Mutex
	rules   *robots.Rules
	refusal error
}

func (v *Visitor) originOf(address *url.URL) *origin {
	name := address.Scheme + "://" + strings.ToLower(address.Host)
	known, _ := v.origins.LoadOrStore(name, &origin{name: name})
	return known.(*origin)
}

// Rules returns what the robots.txt of an address's origin says to Lowtide.
func (v *Visitor) Rules(ctx context.Context, address *url.URL) (*robots.Rules, error) {
	if err := CheckAddress(address); err != nil {
		return nil, err
	}
	o := v.originOf(address)
	o.reading.Lock()
	defer o.reading.Unlock()
	if o.rules != nil || o.refusal != nil {
		return o.rules, o.refusal
	}
	file, fetchedAt, err := v.Robots.RobotsFile(ctx, o.name)
	if err != nil {
		return nil, err
	}
	rules := o.learn(file)
	if time.Since(fetchedAt) > robotsMaxAge || fetchedAt.Before(v.RobotsSince) {
		if file, err = v.fetchRobots(ctx, address); err != nil {
			if _, final := errors.AsType[Refusal](err); final {
				o.refusal = err
			}
			return nil, err
		}
		// The request for the file counts against the delay that it asks for.
		rules = o.learn(file)
		if err := errors.Join(v.LeaveAlone(ctx, address, rules.Delay), v.Robots.SaveRobotsFile(ctx, o.name, file)); err != nil {
			return nil, err
		}
	}
	o.rules = rules
	return rules, nil
}

func (o *origin) learn(file []byte) *robots.Rules {
	rules := robots.Parse(file, Token)
	o.delay.Store(int64(rules.Delay))
	return &rules
}

// fetchRobots returns an empty file if the site has none, and an error, which forbids everything, if that is not known.
func (v *Visitor) fetchRobots(ctx context.Context, site *url.URL) ([]byte, error) {
	answer, err := follow(&url.URL{Scheme: site.Scheme, Host: site.Host, Path: robots.Path}, func(address *url.URL) (*Answer, error) {
		return v.send(ctx, Request{URL: address, MaxBytes: robots.MaxBytes + 1, Cut: true})
	})
	switch {
	case err != nil:
		return nil, fmt.Errorf("robots.txt: %w", err)
	case answer.Status == http.StatusTooManyRequests:
		pause := max(pace.RetryAfter(answer.Header), slowDownPause)
		return nil, errors.Join(&pace.Later{Wait: pause}, v.LeaveAlone(ctx, site, pause))
	case answer.Status >= http.StatusInternalServerError:
		return nil, Unreachable{fmt.Errorf("robots.txt: %s", answer)}
	case answer.Status >= http.StatusMultipleChoices:
		return nil, nil
	}
	return answer.Body, nil
}
