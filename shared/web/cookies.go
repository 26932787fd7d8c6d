package web

import (
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const noticeCookie = "notice"

func (v *visit) isSecure() bool {
	return v.r.TLS != nil || v.r.Header.Get("X-Forwarded-Proto") == "https" || strings.HasPrefix(v.settings.PublicURL, "https://")
}

// cookieName binds a cookie to this host where browsers can. Cookies know no ports, so servers that
// run side by side on one machine have theirs in the name.
func (v *visit) cookieName(kind string) string {
	if v.isSecure() {
		return "__Host-lowtide-" + kind
	}
	_, port, _ := net.SplitHostPort(v.r.Host)
	return "lowtide" + port + "-" + kind
}

func (v *visit) cookie(kind string) string {
	cookie, err := v.r.Cookie(v.cookieName(kind))
	if err != nil {
		return ""
	}
	return cookie.Value
}

func (v *visit) setCookie(kind, value string, life time.Duration) {
	http.SetCookie(v.w, &http.Cookie{
		Name: v.cookieName(kind), Value: value, Path: "/", MaxAge: int(life / time.Second),
		HttpOnly: true, Secure: v.isSecure(), SameSite: http.SameSiteLaxMode,
	})
}

func (v *visit) dropCookie(kind string) { v.setCookie(kind, "", -time.Second) }

// takeNotice shows what the form before a redirect left to be said.
func (v *visit) takeNotice() {
	if notice, _ := url.QueryUnescape(v.cookie(noticeCookie)); notice != "" && v.r.Method == http.MethodGet {
		v.Notice = storable(notice)
		v.dropCookie(noticeCookie)
	}
}
