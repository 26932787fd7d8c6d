package decode

import (
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
)

// Kind is how a file is written, once unpacked.
type Kind int

// The kinds.
const (
	Delimited Kind = iota
	Workbook
	XML
	JSON
)

// File is a feed whose wrapping and kind are known. It can be read any number of times.
type File struct {
	Kind Kind
	// content opens the unpacked bytes of any kind but a workbook.
	content    func() (io.Reader, error)
	book       *zip.Reader
	packedSize int64
}

const (
	bufferBytes = 1 << 20
	sniffBytes  = 4096
)

// foreign lists files that people mistake for a feed, by how they start.
var foreign = []struct{ magic, name string }{
	{"\xd0\xcf\x11\xe0", "an old Excel (.xls) or password-protected workbook"},
	{"%PDF", "a PDF document"},
	{"Rar!", "a RAR archive"},
	{"7z\xbc\xaf", "a 7-Zip archive"},
	{"BZh9", "a bzip2 archive"},
	{"\xfd7zXZ", "an xz archive"},
	{"\x28\xb5\x2f\xfd", "a Zstandard archive"},
}

// Open unpacks a file as far as needed to tell its kind from its content.
func Open(source io.ReaderAt, size int64) (*File, error) {
	source = markedReader{source, size}
	file := &File{packedSize: size, content: func() (io.Reader, error) {
		return bufio.NewReaderSize(io.NewSectionReader(source, 0, size), int(min(size, bufferBytes))), nil
	}}
	for depth := range maxWrappings + 1 {
		head, err := peek(file.content())
		switch {
		case err != nil:
			return nil, err
		case bytes.HasPrefix(head, []byte("\x1f\x8b")):
			file.gunzip()
		case !bytes.HasPrefix(head, []byte("PK\x03\x04")) && !bytes.HasPrefix(head, []byte("PK\x05\x06")):
			return file, file.recognise(head)
		case depth == 0:
			err = file.unzip(source, size)
		default:
			err = file.unzipInMemory()
		}
		if err != nil || file.Kind == Workbook {
			return file, err
		}
	}
	return nil, Refuse("too_deep", "the file is packed more than %d times over; pack it once, with gzip or zip", maxWrappings)
}

func (f *File) recognise(head []byte) error {
	for _, other := range foreign {
		if bytes.HasPrefix(head, []byte(other.magic)) {
			return unsupported(other.name)
		}
	}
	head, err := peek(f.text())
	if err != nil {
		return err
	}
	start := bytes.ToLower(bytes.TrimSpace(head))
	switch {
	case len(start) == 0 && len(head) < sniffBytes:
		return Refuse("empty_file", "the file is empty; export it again")
	case bytes.Count(head, []byte{0}) > len(head)/8:
		return unsupported("binary data, or UTF-16 text without a byte order mark")
	case bytes.HasPrefix(start, []byte("<!doctype html")), bytes.HasPrefix(start, []byte("<html")):
		return unsupported("a web page, perhaps a sign-in or error page")
	case bytes.HasPrefix(start, []byte("<")):
		f.Kind = XML
	case startsJSON(start):
		f.Kind = JSON
	default:
		return checkPreamble(start)
	}
	return nil
}

// preamble matches a Markdown fence or lines of comment, as text that was copied from a chat or a manual has.
var preamble = regexp.MustCompile("^((```|~~~|//|/\\*|#).*\\s+)+")

// checkPreamble keeps JSON or XML under such lines from being taken for a table with no header.
func checkPreamble(start []byte) error {
	rest := start[len(preamble.Find(start)):]
	if !startsJSON(rest) && !bytes.HasPrefix(rest, []byte("<")) {
		return nil
	}
	line, _, _ := bytes.Cut(start, []byte("\n"))
	return Refuse("unsupported_format", "the file has a Markdown fence or a comment, %.40q, before its JSON or XML; remove it, and any at the end", bytes.TrimSpace(line))
}

// startsJSON tells JSON from a title such as "[Draft] Price list".
func startsJSON(start []byte) bool {
	rest := bytes.TrimLeft(start, "[{ \t\r\n")
	return len(rest) < len(start) && (len(rest) == 0 || bytes.IndexByte([]byte(`"]}`), rest[0]) >= 0)
}

func unsupported(what string) error {
	return Refuse("unsupported_format", "the file is %s; save it as CSV, xlsx, XML or JSON, packed with gzip or zip if you like", what)
}

func peek(content io.Reader, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(content, sniffBytes))
}

// readError is a failure of the storage, which says nothing about the file and may pass.
type readError struct{ cause error }

func (e readError) Error() string { return "read the feed: " + e.cause.Error() }
func (e readError) Unwrap() error { return e.cause }

// markedReader marks the storage's errors, so that they stay apart from those of a damaged file.
type markedReader struct {
	source io.ReaderAt
	size   int64
}

func (m markedReader) ReadAt(p []byte, offset int64) (int, error) {
	if offset < 0 || offset >= m.size {
		return 0, io.EOF
	}
	n, err := m.source.ReadAt(p, offset)
	switch {
	case err == nil:
		return n, nil
	case !errors.Is(err, io.EOF):
		return n, readError{err}
	case offset+int64(n) < m.size && n < len(p):
		return n, readError{io.ErrUnexpectedEOF}
	}
	return n, io.EOF
}

// settled returns the part of an error that says whose fault it is, the storage's or the file's, or nil.
func settled(err error) error {
	if failure, ok := errors.AsType[readError](err); ok {
		return failure
	}
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal
	}
	return nil
}
