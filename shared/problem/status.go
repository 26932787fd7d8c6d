package problem

import "net/http"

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
