package decode

import (
	"cmp"
	"errors"
	"io"
	"path"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

const (
	workbookPart = "xl/workbook.xml"
	// maxPartTags bounds a workbook's lists of sheets, parts and styles.
	maxPartTags = 1 << 20
	maxSheets   = 50
)

// workbook is what the sheets of an xlsx file share. The sheets themselves are streamed.
type workbook struct {
	*File
	sheets []sheetName
	// targets gives a part's path by the ID of the relationship to it, and by the kind of part.
	targets map[string]string
	// shared holds all shared strings end to end; each ends at its entry in sharedEnds.
	shared     strings.Builder
	sharedEnds []uint32
	styles     []style
	from1904   bool
}

type sheetName struct{ title, id string }

// bestSheet takes the first visible sheet with the header of a price list, else the nearest to one.
func (f *File) bestSheet(score func([]string) int) (*Table, error) {
	book := &workbook{File: f, targets: map[string]string{}}
	for _, read := range []func() error{book.readSheetNames, book.readTargets, book.readSharedStrings, book.readStyles} {
		if err := read(); err != nil {
			return nil, err
		}
	}
	best := &Table{}
	for _, sheet := range book.sheets[:min(len(book.sheets), maxSheets)] {
		table := &Table{open: func() (Reader, error) { return book.openSheet(book.targets[sheet.id]) }}
		if err := table.findHeader(score); err != nil {
			return nil, err
		}
		if best.score >= UsableScore && table.score >= UsableScore {
			best.Unread = append(best.Unread, sheet.title)
		} else if table.beats(best) {
			best = table
		}
	}
	return best, nil
}

func (b *workbook) openPart(name string) (*markup, error) {
	for _, member := range b.book.File {
		if strings.EqualFold(member.Name, name) {
			content, err := b.openMember(member)
			return newMarkup(content), err
		}
	}
	return nil, Refuse("damaged_archive", "the workbook lacks its part %.80q; open it and save it again", name)
}

// eachTag calls visit with each start tag of one of the workbook's small parts.
func (b *workbook) eachTag(name string, visit func(tag string, attributes map[string]string)) error {
	part, err := b.openPart(name)
	for tags := 0; err == nil; {
		var kind html.TokenType
		if kind, err = part.next(); kind != html.StartTagToken {
			continue
		}
		if tags++; tags > maxPartTags || part.offset > MaxHeldBytes/2 {
			return workbookTooLarge()
		}
		attributes := map[string]string{}
		for name, value := range part.attributes() {
			attributes[string(localName(name))] = validText(value)
		}
		visit(string(localName(part.name)), attributes)
	}
	return ignoreEOF(err)
}

func (b *workbook) readSheetNames() error {
	return b.eachTag(workbookPart, func(tag string, attributes map[string]string) {
		if tag == "sheet" && cmp.Or(attributes["state"], "visible") == "visible" {
			b.sheets = append(b.sheets, sheetName{attributes["name"], attributes["id"]})
		}
		if tag == "workbookpr" {
			b.from1904, _ = strconv.ParseBool(attributes["date1904"])
		}
	})
}

func (b *workbook) readTargets() error {
	return b.eachTag("xl/_rels/workbook.xml.rels", func(_ string, attributes map[string]string) {
		target, absolute := strings.CutPrefix(attributes["target"], "/")
		if !absolute {
			target = path.Join("xl", target)
		}
		b.targets[attributes["id"]], b.targets[path.Base(attributes["type"])] = target, target
	})
}

func (b *workbook) readSharedStrings() error {
	name, exists := b.targets["sharedStrings"]
	if !exists {
		return nil
	}
	part, err := b.openPart(name)
	for err == nil {
		var kind html.TokenType
		if kind, err = part.next(); kind != html.StartTagToken || string(localName(part.name)) != "si" {
			continue
		}
		var text string
		text, err = cellText(part, "si")
		b.shared.WriteString(text)
		b.sharedEnds = append(b.sharedEnds, uint32(b.shared.Len()))
		if b.shared.Len()+4*len(b.sharedEnds) > MaxHeldBytes {
			return workbookTooLarge()
		}
	}
	return ignoreEOF(err)
}

func (b *workbook) sharedString(index string) (string, error) {
	at, err := strconv.Atoi(index)
	if err != nil || at < 0 || at >= len(b.sharedEnds) {
		return "", Refuse("damaged_archive", "a cell of the workbook refers to text that it does not hold; open it and save it again")
	}
	var start uint32
	if at > 0 {
		start = b.sharedEnds[at-1]
	}
	return b.shared.String()[start:b.sharedEnds[at]], nil
}

var escapedControl = regexp.MustCompile(`_x00[01][0-9A-Fa-f]_`)

// cellText reads a cell or a shared string to its end tag. It joins runs, and leaves out formulas
// and the phonetic readings of Japanese text.
func cellText(part *markup, until string) (string, error) {
	var text []byte
	var inValue, inReading bool
	for len(text) <= MaxRecordBytes {
		kind, err := part.next()
		switch name := localName(part.name); {
		case errors.Is(err, io.EOF):
			return "", CutShort("in the middle of a cell")
		case err != nil:
			return "", err
		case kind == html.TextToken:
			if inValue && !inReading {
				text = part.appendText(text)
			}
		case string(name) == "t" || string(name) == "v":
			inValue = kind == html.StartTagToken
		case string(name) == "rph":
			inReading = kind == html.StartTagToken
		case string(name) == until:
			cell := validText(text)
			if strings.Contains(cell, "_x00") {
				cell = escapedControl.ReplaceAllString(cell, " ")
			}
			return cell, nil
		}
	}
	return "", workbookTooLarge()
}

func workbookTooLarge() error {
	return Refuse("too_large", "the workbook holds more than %d MB of text and styles; save its products as CSV", MaxHeldBytes>>20)
}

func ignoreEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
