package page

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"time"
)

// MaxBytes bounds a page's HTML. The parser also refuses elements nested more than 512 deep.
const MaxBytes = 16 << 20

// Past these a page is refused.
const (
	maxTags      = 300_000
	maxReopened  = 3_000_000
	maxParseTime = 10 * time.Second
)

// Past these the rest of their kind is left unread.
const (
	maxThings      = 500_000
	maxDataDepth   = 120
	maxValueLength = 4096
	maxAttributes  = 100
	maxMentions    = 30_000
	maxCandidates  = 500
	maxVariants    = 2048
	maxItems       = 10_000
)

// The ways in which a page is refused.
var (
	ErrTooLarge   = fmt.Errorf("the page is larger than %d MiB", MaxBytes>>20)
	ErrTooComplex = errors.New("the page is too complex to read")
)

// countTags refuses HTML that would make too large a tree, before the parser builds it. The parser
// opens every unclosed formatting tag again in each later block, so a small page can make a huge one.
func countTags(body []byte) (int, error) {
	tags, unclosed, reopened := 0, 0, 0
	for {
		at := bytes.IndexByte(body, '<')
		if at < 0 {
			return tags, nil
		}
		body = body[at+1:]
		if name, closes := bytes.CutPrefix(body, []byte("/")); !closes {
			tags, reopened = tags+1, reopened+unclosed
			unclosed += formatting(name)
		} else {
			unclosed = max(unclosed-formatting(name), 0)
		}
		if tags > maxTags {
			return 0, fmt.Errorf("%w: it has more than %d tags", ErrTooComplex, maxTags)
		}
		if reopened > maxReopened {
			return 0, fmt.Errorf("%w: it leaves too many formatting tags open", ErrTooComplex)
		}
	}
}

// formatting is 1 if the text starts with the name of a tag that the parser reopens.
func formatting(text []byte) int {
	var name [7]byte
	length := 0
	for ; length < min(len(text), len(name)) && text[length] > '/' && text[length] != '>'; length++ {
		name[length] = text[length] | 0x20
	}
	switch string(name[:length]) {
	case "b", "big", "code", "em", "font", "i", "s", "small", "strike", "strong", "tt", "u":
		return 1
	}
	return 0
}

// hurried feeds the parser in small pieces until a deadline, since some broken HTML costs it
// quadratic time.
type hurried struct {
	source   io.Reader
	deadline time.Time
}

func (h hurried) Read(p []byte) (int, error) {
	if time.Now().After(h.deadline) {
		return 0, fmt.Errorf("parsing took more than %s", maxParseTime)
	}
	return h.source.Read(p[:min(len(p), 16<<10)])
}
