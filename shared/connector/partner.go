package connector

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"lowtide/shared/retailer"
	"lowtide/shared/source"
)

type partner struct {
	*caller
	*source.Partner
	shop retailer.Retailer
}

func newPartner(call *caller, shop retailer.Retailer) *partner {
	auth, secrets := call.definition.Partner.Auth, call.credentials
	if auth.Type == "oauth2" {
		call.grant = &grant{url: auth.TokenURL, scope: auth.Scope}
	}
	call.sign = func(r *http.Request, token string) {
		switch auth.Type {
		case "bearer", "oauth2":
			bearer(r, cmp.Or(token, secrets["token"]))
		case "basic":
			r.SetBasicAuth(secrets["username"], secrets["password"])
		case "header":
			r.Header.Set(auth.Name, secrets["token"])
		case "query":
			setQuery(r.URL, auth.Name, secrets["token"])
		}
	}
	return &partner{caller: call, Partner: call.definition.Partner, shop: shop}
}

// List implements source.Lister.
func (p *partner) List(ctx context.Context, cursor string) (source.Page, error) {
	address, err := url.Parse(p.URL)
	if p.Paging.Type == "link" && cursor != "" {
		address, err = url.Parse(cursor)
	}
	if err != nil {
		return source.Page{}, err
	}
	isFirst := cursor == ""
	if p.Paging.Type == "page" && isFirst {
		cursor = strconv.Itoa(*cmp.Or(p.Paging.First, new(1)))
	}
	if p.Paging.Type != "link" && cursor != "" {
		setQuery(address, p.Paging.Parameter, cursor)
	}
	a, err := p.call(ctx, request{method: http.MethodGet, url: address.String(), header: p.Headers})
	// Past their last page, some APIs answer 404 and some leave the list out.
	if a.status == http.StatusNotFound && !isFirst && !errors.Is(err, errNoToken) {
		return source.Page{AskedAt: a.askedAt}, nil
	}
	if err != nil {
		return source.Page{}, err
	}
	list := a.json(cmp.Or(p.Items, "@this"))
	if !list.IsArray() && isFirst {
		return source.Page{}, fmt.Errorf("the answer has no list at %q; set partner.items to the path of one", p.Items)
	}
	items := list.Array()
	page := source.Page{AskedAt: a.askedAt}
	if page.Next, err = p.next(a, address, cursor, len(items)); err != nil || len(items) == 0 {
		return page, err
	}
	return page, p.readItems(&page, items)
}

var nextLink = regexp.MustCompile(`<([^>]+)>[^,]*rel="?next\b`)

func (p *partner) next(a *answer, address *url.URL, cursor string, count int) (string, error) {
	position, _ := strconv.Atoi(cursor)
	switch {
	case p.Paging.Type == "page" && count > 0:
		return strconv.Itoa(position + 1), nil
	case p.Paging.Type == "offset" && count > 0:
		return strconv.Itoa(position + count), nil
	case p.Paging.Type == "cursor":
		return a.json(p.Paging.Next).String(), nil
	case p.Paging.Type != "link":
		return "", nil
	}
	link := a.json(p.Paging.Next).Str
	if found := nextLink.FindStringSubmatch(strings.Join(a.header.Values("Link"), ",")); p.Paging.Next == "" && found != nil {
		link = found[1]
	}
	if link == "" {
		return "", nil
	}
	next, err := address.Parse(link)
	if err != nil || !sameSite(next, address) {
		return "", errOtherSite
	}
	// The cursor is stored, and a link may repeat the token.
	if p.Auth.Type == "query" {
		setQuery(next, p.Auth.Name, "")
	}
	return next.String(), nil
}

func setQuery(address *url.URL, name, value string) {
	query := address.Query()
	query.Set(name, value)
	address.RawQuery = query.Encode()
}
