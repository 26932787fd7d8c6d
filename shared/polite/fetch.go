package polite

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"

	"lowtide/shared/egress"
	"lowtide/shared/offer"
	"lowtide/shared/pace"
)

const (
	maxRedirects = 10
	// Patience is how long a request waits for its turn before it fails with *pace.Later.
	Patience = 2 * time.Minute
)

// Request is one request. With no Method it is a GET.
type Request struct {
	Method string
	URL    *url.URL
	Header http.Header
	Body   []byte
	// MaxBytes limits the answer once it is decompressed. A longer one is refused, or with Cut is cut short.
	MaxBytes int64
	Cut      bool
}

// Answer is a response with its body, whatever its status.
type Answer struct {
	URL *url.URL
	// At is when it was asked for.
	At     time.Time
	Status int
	Header http.Header
	Body   []byte
}

func (a *Answer) String() string {
	return strings.TrimSpace(fmt.Sprint("the site answered ", a.Status, " ", http.StatusText(a.Status)))
}

// Do makes a request if robots.txt allows it, when it is the host's turn. It follows no redirect.
func (v *Visitor) Do(ctx context.Context, request Request) (*Answer, error) {
	// The server would resolve "/open/../closed", so the rules must see it resolved.
	request.URL = request.URL.ResolveReference(request.URL)
	rules, err := v.Rules(ctx, request.URL)
	if err != nil {
		return nil, err
	}
	if !rules.Allows(request.URL) {
		return nil, ErrDisallowed
	}
	return v.send(ctx, request)
}

// Get is Do for an address and then for each redirect, with the cookies that they set. Prepare
// is given each request first, to complete or refuse it.
func (v *Visitor) Get(ctx context.Context, address *url.URL, prepare func(*Request) error) (*Answer, error) {
	jar, _ := cookiejar.New(nil)
	return follow(address, func(address *url.URL) (*Answer, error) {
		request := Request{URL: address, Header: http.Header{}}
		for _, cookie := range jar.Cookies(address) {
			(&http.Request{Header: request.Header}).AddCookie(cookie)
		}
		if err := prepare(&request); err != nil {
			return nil, err
		}
		answer, err := v.Do(ctx, request)
		if err == nil {
			jar.SetCookies(address, (&http.Response{Header: answer.Header}).Cookies())
		}
		return answer, err
	})
}

func follow(address *url.URL, fetch func(*url.URL) (*Answer, error)) (*Answer, error) {
	for range maxRedirects + 1 {
		answer, err := fetch(address)
		if err != nil || !answer.Redirects() {
			return answer, err
		}
		if address, err = answer.URL.Parse(answer.Header.Get("Location")); err != nil {
			return nil, Refuse("it redirects to something that is no address")
		}
	}
	return nil, Refuse(fmt.Sprintf("it redirects more than %d times", maxRedirects))
}

// Redirects reports whether the answer only names another address.
func (a *Answer) Redirects() bool {
	return a.Status/100 == 3 && a.Status != http.StatusNotModified && a.Header.Get("Location") != ""
}

// CheckAddress returns the refusal of an address that is never fetched.
func CheckAddress(address *url.URL) error {
	switch {
	case address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "":
		return Refuse("it is not an http or https address")
	case len(address.Host)+len(address.Path) > offer.MaxURLLength || len(address.Host) > 300 || !utf8.ValidString(address.Host):
		return Refuse("the address is too long")
	case isReserved(address):
		return Refuse("its name is reserved for examples, and is never fetched")
	}
	return nil
}

func (v *Visitor) send(ctx context.Context, request Request) (*Answer, error) {
	if err := CheckAddress(request.URL); err != nil {
		return nil, err
	}
	if err := pace.Await(ctx, v.Turns, turnName(request.URL), v.GapAt(request.URL), Patience); err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, v.Timeout)
	defer cancel()
	answer, err := v.exchange(limited, request)
	_, refused := errors.AsType[Refusal](err)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, egress.ErrPrivate):
		return nil, Refusal{egress.ErrPrivate}
	case refused || errors.Is(err, egress.ErrNoProxy):
		return nil, err
	case err != nil && limited.Err() != nil:
		return nil, Unreachable{fmt.Errorf("no whole answer came within %s", v.Timeout)}
	case err != nil:
		return nil, Unreachable{err}
	}
	if pause := pace.RetryAfter(answer.Header); pause > 0 && answer.Status >= http.StatusMultipleChoices {
		err = v.LeaveAlone(ctx, request.URL, pause)
	}
	return answer, err
}

func (v *Visitor) exchange(ctx context.Context, request Request) (*Answer, error) {
	address := *request.URL
	address.RawQuery = strings.ReplaceAll(address.RawQuery, " ", "%20")
	r, err := http.NewRequestWithContext(ctx, cmp.Or(request.Method, http.MethodGet), address.String(), bytes.NewReader(request.Body))
	if err != nil {
		return nil, Refusal{err}
	}
	if request.Header != nil {
		r.Header = request.Header.Clone()
	}
	r.Header.Set("User-Agent", v.UserAgent)
	// Left to itself, the transport asks for gzip and unpacks it.
	r.Header.Del("Accept-Encoding")
	answer := &Answer{URL: request.URL, At: time.Now()}
	response, err := v.Transport.RoundTrip(r)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer.Status, answer.Header = response.StatusCode, response.Header
	if !request.Cut {
		request.MaxBytes++
	}
	if answer.Body, err = io.ReadAll(io.LimitReader(response.Body, request.MaxBytes)); err == nil && !request.Cut && int64(len(answer.Body)) == request.MaxBytes {
		return nil, TooLarge(request.MaxBytes - 1)
	}
	return answer, err
}

// TooLarge is the refusal of a body that is over a limit.
func TooLarge(limit int64) error { return Refuse(fmt.Sprintf("it is larger than %d MB", limit>>20)) }
