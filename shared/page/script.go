package page

import (
	"strings"

	"github.com/tidwall/gjson"
)

// scanner picks the object literals out of a script. It is no JSON parser, because what shops write
// is seldom JSON: it has comments, bare keys, single quotes, stray commas and code in between.
// It keeps only the keys that describe products.
type scanner struct {
	source string
	at     int
	// onlyData is true of JSON-LD, where a quote that ends no value must be part of the text.
	onlyData bool
	// room is how many more things the page may have.
	room *int
	// pending holds the parts of the objects that are still open.
	pending []*thing
}

func speaksOfPrices(source string) bool { return strings.Contains(source, "rice") }

// scan returns a script's values as the parts of one thing. Those without a key get the given name.
func scan(source, name string, onlyData bool, room *int) *thing {
	s := scanner{source: source, onlyData: onlyData, room: room}
	for s.at < len(source) {
		s.members(name, true, 0)
	}
	return &thing{parts: s.pending}
}

// members reads up to the bracket that closes an object or a list. The name is that of the container.
func (s *scanner) members(container string, isList bool, depth int) {
	unnamed := ""
	if isList {
		unnamed = container
	}
	name, token := unnamed, ""
	for s.at < len(s.source) {
		b := s.source[s.at]
		s.at++
		switch {
		case b <= ' ':
		case b == '"' || b == '\'' || isWordByte(b):
			token = s.token(b)
			if name != "" || b == '"' || b == '\'' {
				s.value(container, name, token, b, depth)
			}
		case b == ':' || b == '=':
			name = token
		case b == '{' || b == '[':
			s.open(name, b == '[', depth+1)
			name = unnamed
		case b == '}' || b == ']':
			return
		case b == '/':
			s.skipComment()
		default:
			name = unnamed
		}
	}
}

func (s *scanner) open(name string, isList bool, depth int) {
	if depth > maxDataDepth {
		s.at = len(s.source)
		return
	}
	before := len(s.pending)
	s.members(name, isList, depth)
	if !isList && len(s.pending) > before {
		object := &thing{key: keyOf(name), name: name, parts: append([]*thing(nil), s.pending[before:]...)}
		s.pending = s.pending[:before]
		s.keep(object)
	}
}

func (s *scanner) keep(t *thing) {
	if *s.room--; *s.room < 0 {
		s.at = len(s.source)
	}
	s.pending = append(s.pending, t)
}

// value keeps a token that stands under a known key, or under a product's number in a table of SKUs.
func (s *scanner) value(container, name, token string, opener byte, depth int) {
	quoted := opener == '"' || opener == '\''
	if token == "" || s.peek() == ':' {
		return
	}
	if quoted && len(token) > 40 && (strings.Contains(token, `rice\":`) || strings.Contains(token, `rice":`)) {
		s.nested(unescape(token), name, depth)
		return
	}
	k := keyOf(name)
	if k == keyOther && (container != "sku" || name == "") || len(token) > maxValueLength {
		return
	}
	if quoted {
		s.keep(&thing{key: k, name: name, text: strings.TrimSpace(unescape(token))})
	} else if isDigit(token[0]) || token == "true" || token == "false" {
		s.keep(&thing{key: k, name: name, text: token, number: true})
	}
}

// nested reads JSON that is itself a string, as in JSON.parse("…") and React's streamed state.
func (s *scanner) nested(source, name string, depth int) {
	// Each level reads its text again, so the depth is spent faster.
	inner := scanner{source: source, room: s.room, pending: s.pending}
	for depth += maxDataDepth / 3; inner.at < len(source) && depth < maxDataDepth; {
		inner.members(name, true, depth)
	}
	s.pending = inner.pending
}

func (s *scanner) peek() byte {
	for at := s.at; at < len(s.source); at++ {
		if s.source[at] > ' ' {
			return s.source[at]
		}
	}
	return 0
}

func (s *scanner) token(opener byte) string {
	start := s.at
	if isWordByte(opener) {
		for s.at < len(s.source) && isWordByte(s.source[s.at]) {
			s.at++
		}
		return s.source[start-1 : s.at]
	}
	for {
		length := strings.IndexByte(s.source[s.at:], opener)
		if length < 0 {
			s.at = len(s.source)
			return ""
		}
		s.at += length + 1
		text := s.source[start : s.at-1]
		escaped := (len(text)-len(strings.TrimRight(text, `\`)))%2 == 1
		if !escaped && (!s.onlyData || s.endsValue()) {
			return text
		}
	}
}

func (s *scanner) endsValue() bool {
	next := s.peek()
	return strings.IndexByte(",:}]/\x00", next) >= 0 || next == '"' && s.source[s.at] != '"'
}

func (s *scanner) skipComment() {
	end := ""
	if rest := s.source[s.at:]; strings.HasPrefix(rest, "*") {
		end = "*/"
	} else if strings.HasPrefix(rest, "/") && !s.onlyData || strings.HasPrefix(rest, "/ ") {
		end = "\n"
	}
	_, rest, _ := strings.Cut(s.source[s.at:], end)
	s.at = len(s.source) - len(rest)
}

func isWordByte(b byte) bool {
	return b|0x20 >= 'a' && b|0x20 <= 'z' || isDigit(b) || b == '_' || b == '.' || b == '$' || b == '-'
}

var asJSON = strings.NewReplacer(`\\`, `\\`, `\"`, `\"`, `"`, `\"`, `\'`, `'`, `\x`, `\u00`, "\n", " ", "\r", " ", "\t", " ")

func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	return gjson.Parse(`"` + asJSON.Replace(text) + `"`).Str
}
