package web

import (
	"crypto/rand"
	"crypto/subtle"
	"encoding/hex"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"lowtide/shared/apikey"
)

// role is who has signed in. It also names their cookie, and starts the paths of their pages.
type role string

const (
	asOperator role = "operator"
	asRetailer role = "retailer"

	sessionLife = 12 * time.Hour
	// signInsAMinute keeps the form from being a quicker way to guess than the API is.
	signInsAMinute = 30
)

func (s *Site) sessionPages() {
	s.route("GET /sign-in", signInPage)
	s.route("POST /sign-in", form(s.signIn, signInPage))
	for _, who := range []role{asOperator, asRetailer} {
		s.route("POST /"+string(who)+"/sign-out", s.signedIn(who, func(v *visit) (*page, error) {
			if err := s.Postgres.CloseSession(v.ctx, s.sessionHash(who, v.session)); err != nil {
				return nil, err
			}
			v.dropCookie(string(who))
			return v.goTo("sign-in", "You are signed out.")
		}))
	}
}

func signInPage(*visit) (*page, error) {
	return &page{template: "sign-in", Title: "Sign in"}, nil
}

var plainPath = regexp.MustCompile(`^\w+(/\w+)+(\?[\w=&%+.-]*)?$`)

func (s *Site) signIn(v *visit) (*page, error) {
	if err := s.allow(v, "sign-in-", min(signInsAMinute, s.Settings.RateLimit)); err != nil {
		return nil, err
	}
	secret, who, key := v.Posted("secret"), asOperator, apikey.Key{}
	if !apikey.IsAdmin(secret, s.Settings.AdminToken) {
		var err error
		if key, err = s.Postgres.LiveKey(v.ctx, apikey.Hash(secret)); err != nil {
			return nil, err
		}
		if who = asRetailer; key.Retailer == "" {
			return nil, &refusal{http.StatusForbidden, "that is neither the admin token nor a retailer's key; check that you copied all of it, and that it has not been revoked"}
		}
	}
	token := rand.Text()
	if err := s.Postgres.OpenSession(v.ctx, s.sessionHash(who, token), key.ID, sessionLife); err != nil {
		return nil, err
	}
	v.setCookie(string(who), token, sessionLife)
	if next := v.Field("next"); strings.HasPrefix(next, string(who)+"/") && plainPath.MatchString(next) {
		return v.goTo(next, "")
	}
	return v.goTo(string(who), "")
}

// sessionHash is what a session is stored under. An operator's takes in the admin token, so a new
// token finds none of the old one's sessions.
func (s *Site) sessionHash(who role, token string) []byte {
	if who == asOperator {
		return apikey.Hash("operator\n" + token + "\n" + s.Settings.AdminToken)
	}
	return apikey.Hash("retailer\n" + token)
}

// signedIn lets through one role's visits, and of their forms those that carry the session's guard.
func (s *Site) signedIn(who role, handle handler) handler {
	return func(v *visit) (*page, error) {
		token := v.cookie(string(who))
		shop, open, err := s.Postgres.Session(v.ctx, s.sessionHash(who, token))
		switch {
		case err != nil:
			v.log(err)
			return nil, &refusal{http.StatusServiceUnavailable, "your session cannot be checked, because PostgreSQL does not answer; try again in a moment"}
		case !open && v.r.Method == http.MethodPost:
			v.status, v.Complaint = http.StatusForbidden, "Nothing was changed, because you are not signed in."
			return signInPage(v)
		case !open:
			return v.goTo(withQuery("sign-in", url.Values{}, "next", withQuery(v.Path(), v.r.URL.Query())), "")
		}
		v.Role, v.Retailer, v.session = who, shop, token
		if v.r.Method == http.MethodPost && subtle.ConstantTimeCompare([]byte(v.r.PostFormValue("guard")), []byte(v.Guard())) != 1 {
			return nil, errForged
		}
		return handle(v)
	}
}

// Guard is what a session's forms carry, and no other site can know.
func (v *visit) Guard() string { return hex.EncodeToString(apikey.Hash("guard\n" + v.session)) }

// Remembers reports whether the browser has a cookie, which may no longer open anything.
func (v *visit) Remembers(kind string) bool { return v.cookie(kind) != "" }

// IsDemo reports whether the shops are simulated.
func (v *visit) IsDemo() bool { return v.settings.DemoHost != "" }

// desk adds one role's page, and unless act is nil the form that posts to it.
func (s *Site) desk(who role, path string, show, act handler) {
	s.route("GET /"+string(who)+path, s.signedIn(who, show))
	if act != nil {
		s.route("POST /"+string(who)+path, s.signedIn(who, form(act, show)))
	}
}
