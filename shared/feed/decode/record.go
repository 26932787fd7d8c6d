// Package decode turns a file into records of cells: it unpacks, decodes text and splits tables,
// workbooks, XML and JSON, within fixed limits. It knows nothing of what the cells mean.
package decode

import "fmt"

// The limits past which a file is refused.
const (
	MaxUnpackedBytes = 50 << 30
	// MaxPackingRatio applies once a file has unpacked to more than ratioGraceBytes.
	MaxPackingRatio = 500
	MaxRecordBytes  = 4 << 20
	MaxColumns      = 16_384
	MaxDepth        = 32
	// MaxHeldBytes bounds what cannot be streamed: a workbook's shared text, an archive in an archive.
	MaxHeldBytes = 64 << 20

	ratioGraceBytes = 64 << 20
	maxWrappings    = 3
)

// Record is a row of a table, or a product of an XML or JSON file. Its slices are reused.
type Record struct {
	Number int
	Cells  []string
	// Names holds, in XML and JSON, each cell's path within the record, such as "shipping/price" or
	// "link/@href". An element with children ends with an empty cell named by its path and a "/".
	Names []string
	// numbers describes the cells up to the last that the file stores as a number.
	numbers []Number
	// Unterminated is true of a last line with no line break after it.
	Unterminated bool
}

// Number says that a cell is a plain decimal that no locale has touched.
type Number struct {
	stored bool
	// Symbol is the text that a spreadsheet shows beside it, such as "€".
	Symbol string
}

// NumberAt returns nil for a cell that is text.
func (r *Record) NumberAt(cell int) *Number {
	if cell < len(r.numbers) && r.numbers[cell].stored {
		return &r.numbers[cell]
	}
	return nil
}

func (r *Record) clear() {
	r.Cells, r.Names, r.numbers = r.Cells[:0], r.Names[:0], r.numbers[:0]
}

// Reader gives records in order, then io.EOF.
type Reader interface {
	Next() (*Record, error)
}

// Refusal is the reason why a whole file cannot be used. Code is stable; Message is for people.
type Refusal struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

func (r *Refusal) Error() string { return r.Message }

// Refuse makes a Refusal with a formatted message.
func Refuse(code, format string, args ...any) error {
	return &Refusal{Code: code, Message: fmt.Sprintf(format, args...)}
}

// CutShort refuses a file that ends early.
func CutShort(where string) error {
	return Refuse("truncated", "the file is cut short: it ends %s; export and upload it again", where)
}

func recordTooLong(number int) error {
	return Refuse("row_too_long", "row %d is longer than %d MB or has more than %d cells; look there for a quote or tag that is never closed",
		number, MaxRecordBytes>>20, MaxColumns)
}

func tooDeep() error {
	return Refuse("too_deep", "the file is nested more than %d levels deep; export a flatter one", MaxDepth)
}
