package web

import (
	"errors"
	"log/slog"
	"net/http"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"lowtide/shared/problem"
)

// refusal is a problem that only HTTP has.
type refusal struct {
	status  int
	message string
}

func (r *refusal) Error() string { return r.message }

var errNoAction = problem.Invalid.Errorf("the form did not say what to do")

// shownAs returns the status of an error whose message is meant for the visitor, or 0.
func shownAs(err error) (status int, message string) {
	if known, is := errors.AsType[*problem.Error](err); is {
		return known.Kind.Status(), known.Message
	}
	if known, is := errors.AsType[*refusal](err); is {
		return known.status, known.message
	}
	return 0, ""
}

func isShown(err error) bool {
	status, _ := shownAs(err)
	return status != 0
}

// parameterName is how a message to an API's caller starts. A visitor has never seen that name.
var parameterName = regexp.MustCompile(`^(target_price|min_price|max_price|email|percent|cursor): `)

// complain shows the visitor a problem that is theirs. Anything else goes to the log alone.
func (v *visit) complain(err error) {
	status, message := shownAs(err)
	if status == 0 {
		v.log(err)
		status, message = http.StatusServiceUnavailable, "a service behind this page failed; try again in a moment"
	}
	v.status, v.Complaint = status, sentence(parameterName.ReplaceAllString(message, ""))
}

func (v *visit) log(err error) {
	if v.ctx.Err() == nil {
		slog.ErrorContext(v.ctx, "a page failed", "route", v.r.Pattern, "error", err)
	}
}

func errorTitle(status int) string {
	switch status {
	case http.StatusNotFound, http.StatusGone:
		return "Nothing here"
	case http.StatusTooManyRequests:
		return "One moment, please"
	}
	return "That did not work"
}

func sentence(text string) string { return capital(strings.TrimSuffix(text, ".")) + "." }

func capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}
