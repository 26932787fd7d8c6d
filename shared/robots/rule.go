package robots

import (
	"encoding/hex"
	"fmt"
	"strings"
)

// rule is a path pattern, as the texts between its wildcards. The last of them ends the path.
type rule struct {
	parts  []string
	length int
	allows bool
}

func newRule(pattern string, allows bool) rule {
	pattern, anchored := strings.CutSuffix(pattern, "$")
	r := rule{parts: strings.Split(pattern, "*"), allows: allows}
	for i, part := range r.parts {
		r.parts[i] = normalize(part)
	}
	r.length = len(strings.Join(r.parts, "*"))
	if anchored {
		r.length++
	} else {
		r.parts = append(r.parts, "")
	}
	return r
}

// matches takes the first place for each part, which never spoils a match, so nothing is tried twice.
func (r rule) matches(path string) bool {
	rest, found := strings.CutPrefix(path, r.parts[0])
	last := len(r.parts) - 1
	if last == 0 {
		return found && rest == ""
	}
	for i := 1; found && i < last; i++ {
		_, rest, found = strings.Cut(rest, r.parts[i])
	}
	return found && strings.HasSuffix(rest, r.parts[last])
}

// normalize gives every spelling of a path one form: an unreserved character is plain, a delimiter
// stays as it was written, and all else is percent-encoded in capitals.
func normalize(path string) string {
	var normal strings.Builder
	for i := 0; i < len(path); i++ {
		c, escaped := path[i], false
		if c == '%' && i+2 < len(path) {
			if decoded, err := hex.DecodeString(path[i+1 : i+3]); err == nil {
				c, escaped = decoded[0], true
				i += 2
			}
		}
		if isUnreserved(c) || !escaped && strings.IndexByte("/?&=:@+,;", c) >= 0 {
			normal.WriteByte(c)
		} else {
			fmt.Fprintf(&normal, "%%%02X", c)
		}
	}
	return normal.String()
}

func isUnreserved(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.IndexByte("-._~", c) >= 0
}
