// Package problem marks the errors whose message is meant for the caller. Any other is logged, not shown.
package problem

import (
	"errors"
	"fmt"
	"net/http"
)

// Kind is what went wrong, in the caller's terms.
type Kind int

// The kinds of problem.
const (
	Invalid Kind = iota + 1
	NotFound
	Conflict
	Gone
)

// Error is a problem with a message that is safe to show.
type Error struct {
	Kind    Kind
	Message string
}

func (e *Error) Error() string { return e.Message }

// Errorf returns a problem of this kind.
func (k Kind) Errorf(format string, args ...any) error {
	return &Error{Kind: k, Message: fmt.Sprintf(format, args...)}
}

// Is reports whether err is a problem of this kind.
func (k Kind) Is(err error) bool {
	found, ok := errors.AsType[*Error](err)
	return ok && found.Kind == k
}

// Status is the HTTP status that answers a problem of this kind.
func (k Kind) Status() int {
	switch k {
	case NotFound:
		return http.StatusNotFound
	case Conflict:
		return http.StatusConflict
	case Gone:
		return http.StatusGone
	}
	return http.StatusBadRequest
}
