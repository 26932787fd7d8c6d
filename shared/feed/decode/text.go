package decode

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var declaredEncoding = regexp.MustCompile(`^\s*<\?xml[^>]*encoding\s*=\s*["']([^"']+)`)

// text opens the content as UTF-8.
func (f *File) text() (io.Reader, error) {
	if err := f.checkUnpacked(f.packedSize); err != nil {
		return nil, err
	}
	content, err := f.content()
	if err != nil {
		return nil, err
	}
	buffered := bufio.NewReaderSize(&stickyReader{content: content}, 64<<10)
	head, _ := buffered.Peek(256) // an error comes again on reading
	if _, _, hasMark := charset.DetermineEncoding(head, ""); hasMark {
		return transform.NewReader(buffered, unicode.BOMOverride(transform.Nop)), nil
	}
	text := &lateDecoder{content: buffered}
	if label := declaredEncoding.FindSubmatch(head); label != nil {
		if declared, name := charset.Lookup(string(label[1])); !strings.HasPrefix(name, "utf") {
			text.declared = declared
		}
	}
	return text, nil
}

// lateDecoder passes ASCII through and picks the encoding at the first other byte, which may
// come a million rows in.
type lateDecoder struct {
	content  *bufio.Reader
	declared encoding.Encoding
	decoded  io.Reader
}

func (d *lateDecoder) Read(p []byte) (int, error) {
	if d.decoded != nil {
		return d.decoded.Read(p)
	}
	if _, err := d.content.Peek(1); err != nil || len(p) == 0 {
		return 0, err
	}
	ahead, _ := d.content.Peek(min(len(p), d.content.Buffered()))
	if ascii := leadingASCII(ahead); ascii > 0 {
		return d.content.Read(p[:ascii])
	}
	d.decoded = d.decoder()
	return d.decoded.Read(p)
}

func leadingASCII(text []byte) (n int) {
	for n+8 <= len(text) && binary.LittleEndian.Uint64(text[n:])&0x8080808080808080 == 0 {
		n += 8
	}
	for n < len(text) && text[n] < utf8.RuneSelf {
		n++
	}
	return n
}

func (d *lateDecoder) decoder() io.Reader {
	sample, _ := d.content.Peek(1024)
	// Without "<", a <meta charset> in a description is not taken for the file's own.
	found, name, _ := charset.DetermineEncoding(append(bytes.ReplaceAll(sample, []byte("<"), []byte(" ")), ' '), "")
	switch {
	case name == "utf-8":
		return d.content
	case d.declared != nil:
		found = d.declared
	}
	return transform.NewReader(d.content, found.NewDecoder())
}

// stickyReader repeats its first error, so that one met while peeking is not lost.
type stickyReader struct {
	content io.Reader
	err     error
}

func (s *stickyReader) Read(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.content.Read(p)
	}
	return n, s.err
}

// validText returns bytes as valid UTF-8 without NULs.
func validText(raw []byte) string {
	if utf8.Valid(raw) && bytes.IndexByte(raw, 0) < 0 {
		return string(raw)
	}
	return strings.ReplaceAll(strings.ToValidUTF8(string(raw), "\ufffd"), "\x00", "")
}
