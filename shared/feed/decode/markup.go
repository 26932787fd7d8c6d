package decode

import (
	"bytes"
	"errors"
	"io"
	"iter"

	"golang.org/x/net/html"
)

// markup splits XML into tags and text. It uses the HTML tokenizer, which unlike encoding/xml
// bounds a token, and reads on past a bare "&" or "<" and control characters. Names come in lower case.
type markup struct {
	tokens *html.Tokenizer
	// name is the current tag's; it is valid until the next token.
	name          []byte
	hasAttributes bool
	closesItself  bool
	// offset counts the bytes read.
	offset int64
}

func newMarkup(text io.Reader) *markup {
	tokens := html.NewTokenizer(text)
	tokens.AllowCDATA(true)
	tokens.SetMaxBuf(MaxRecordBytes)
	return &markup{tokens: tokens}
}

// next returns a start tag, an end tag or text. An empty element gives both tags.
func (m *markup) next() (html.TokenType, error) {
	if m.closesItself {
		m.closesItself = false
		return html.EndTagToken, nil
	}
	for {
		kind := m.tokens.Next()
		m.offset += int64(len(m.tokens.Raw()))
		switch kind {
		case html.ErrorToken:
			if errors.Is(m.tokens.Err(), html.ErrBufferExceeded) {
				return kind, Refuse("row_too_long", "one value or tag is longer than %d MB; look for a quote, comment or CDATA that is never closed", MaxRecordBytes>>20)
			}
			return kind, m.tokens.Err()
		case html.StartTagToken, html.SelfClosingTagToken:
			m.tokens.NextIsNotRawText()
			m.name, m.hasAttributes = m.tokens.TagName()
			m.closesItself = kind == html.SelfClosingTagToken
			return html.StartTagToken, nil
		case html.EndTagToken:
			m.name, _ = m.tokens.TagName()
			return kind, nil
		case html.TextToken:
			return kind, nil
		}
	}
}

// attributes yields the current start tag's, once.
func (m *markup) attributes() iter.Seq2[[]byte, []byte] {
	return func(yield func(name, value []byte) bool) {
		for m.hasAttributes {
			var name, value []byte
			name, value, m.hasAttributes = m.tokens.TagAttr()
			if !yield(name, value) {
				return
			}
		}
	}
}

// localName drops a namespace prefix.
func localName(name []byte) []byte { return name[bytes.IndexByte(name, ':')+1:] }

// appendText adds the current text. Only an entity with its semicolon is one, so that the
// "&copy=1" of a link stays as it is.
func (m *markup) appendText(text []byte) []byte {
	const longestEntity = 32
	raw := m.tokens.Raw()
	if data, isData := bytes.CutPrefix(raw, []byte("<![CDATA[")); isData {
		return append(text, bytes.TrimSuffix(data, []byte("]]>"))...)
	}
	for {
		at := bytes.IndexByte(raw, '&')
		if at < 0 {
			return append(text, raw...)
		}
		end := at + 1
		for end < min(len(raw), at+longestEntity) && isEntityByte(raw[end]) {
			end++
		}
		if end < len(raw) && raw[end] == ';' {
			text = append(append(text, raw[:at]...), html.UnescapeString(string(raw[at:end+1]))...)
			end++
		} else {
			text = append(text, raw[:end]...)
		}
		raw = raw[end:]
	}
}

func isEntityByte(b byte) bool { return b == '#' || b-'0' <= 9 || b|0x20-'a' < 26 }
