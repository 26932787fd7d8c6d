package decode

import (
	"archive/zip"
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"path"
	"slices"
	"strings"
)

// maxDirectoryBytes bounds a zip's list of files, which is read into memory whole.
const maxDirectoryBytes = 4 << 20

// companions are the files that travel in a zip beside a feed.
var companions = []string{".md", ".pdf", ".htm", ".html", ".jpg", ".jpeg", ".png", ".gif", ".webp", ".xsd", ".dtd", ".md5", ".sha256", ".db", ".ini"}

func (f *File) gunzip() {
	packed := f.content
	f.content = func() (io.Reader, error) {
		content, err := packed()
		if err != nil {
			return nil, err
		}
		return f.unpacking(gzip.NewReader(content))
	}
}

func (f *File) unzipInMemory() error {
	content, err := f.content()
	if err != nil {
		return err
	}
	archive, err := io.ReadAll(io.LimitReader(content, MaxHeldBytes/2+1))
	if err != nil {
		return err
	}
	if len(archive) > MaxHeldBytes/2 {
		return Refuse("too_large", "the file holds a zip or workbook of more than %d MB; upload that one by itself", MaxHeldBytes>>21)
	}
	return f.unzip(bytes.NewReader(archive), int64(len(archive)))
}

func (f *File) unzip(source io.ReaderAt, size int64) error {
	directory := &directoryReader{ReaderAt: source}
	archive, err := zip.NewReader(directory, size)
	if errors.Is(err, zip.ErrFormat) {
		return CutShort("before the zip's list of files")
	} else if err != nil {
		return damaged(err)
	}
	directory.done = true
	var feeds []*zip.File
	for _, member := range archive.File {
		switch {
		case member.Name == workbookPart:
			f.Kind, f.book = Workbook, archive
			return nil
		case member.Name == "mimetype", member.Name == "xl/workbook.bin", member.Name == "word/document.xml", member.Name == "Index/Document.iwa":
			return unsupported("an office document other than an xlsx workbook")
		case mayBeFeed(member):
			feeds = append(feeds, member)
		}
	}
	if len(feeds) == 0 {
		return Refuse("empty_file", "the zip holds no feed; add the product file to it")
	}
	if len(feeds) > 1 {
		return Refuse("several_files", "the zip holds %d files that could be the feed, such as %.80q and %.80q; send one feed a zip", len(feeds), feeds[0].Name, feeds[1].Name)
	}
	f.content = func() (io.Reader, error) { return f.openMember(feeds[0]) }
	return nil
}

func mayBeFeed(member *zip.File) bool {
	name := strings.ToLower(path.Base(member.Name))
	return !member.FileInfo().IsDir() && !strings.Contains(member.Name, "__MACOSX/") && !strings.HasPrefix(name, ".") &&
		!strings.HasPrefix(name, "readme") && !strings.HasPrefix(name, "licen") && !slices.Contains(companions, path.Ext(name))
}

func (f *File) openMember(member *zip.File) (io.Reader, error) {
	const encrypted = 1
	if member.Flags&encrypted != 0 {
		return nil, unsupported("a zip with a password")
	}
	if err := f.checkUnpacked(int64(min(member.UncompressedSize64, MaxUnpackedBytes+1))); err != nil {
		return nil, err
	}
	return f.unpacking(member.Open())
}

func (f *File) unpacking(content io.Reader, err error) (io.Reader, error) {
	if err != nil {
		return nil, damaged(err)
	}
	return bufio.NewReader(&unpacker{content: content, file: f}), nil
}

func (f *File) checkUnpacked(size int64) error {
	if size > MaxUnpackedBytes || size > ratioGraceBytes && size/MaxPackingRatio > f.packedSize {
		return Refuse("too_large", "the file unpacks to more than %d GB or %d times its size; split it into several feeds", MaxUnpackedBytes>>30, MaxPackingRatio)
	}
	return nil
}

// unpacker holds an unpacking stream to the size limits, and turns its failures into refusals.
type unpacker struct {
	content io.Reader
	file    *File
	size    int64
}

func (u *unpacker) Read(p []byte) (int, error) {
	n, err := u.content.Read(p)
	u.size += int64(n)
	if err != nil && !errors.Is(err, io.EOF) {
		return n, damaged(err)
	}
	if tooLarge := u.file.checkUnpacked(u.size); tooLarge != nil {
		return 0, tooLarge
	}
	return n, err
}

func damaged(err error) error {
	switch {
	case settled(err) != nil:
		return settled(err)
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return CutShort("in the middle of its packed data")
	}
	return Refuse("damaged_archive", "the file cannot be unpacked (%v); pack it again with gzip or zip", err)
}

// directoryReader stops a zip with millions of members before their list fills the memory.
type directoryReader struct {
	io.ReaderAt
	read int
	done bool
}

func (d *directoryReader) ReadAt(p []byte, offset int64) (int, error) {
	if !d.done {
		if d.read += len(p); d.read > maxDirectoryBytes {
			return 0, Refuse("several_files", "the zip holds thousands of files; send one feed a zip")
		}
	}
	return d.ReaderAt.ReadAt(p, offset)
}
