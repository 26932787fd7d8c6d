package upload

import (
	"bytes"
	"encoding/csv"
	"regexp"
	"strconv"

	"lowtide/shared/feed"
)

// MaxRejectBytes is the size past which no more rows are added to an upload's sheet of rejected ones.
const MaxRejectBytes = 64 << 20

// Rejects is a run of lines in the CSV sheet of rejected rows.
type Rejects struct {
	// Header is set in the run that holds the first rejected row.
	Header []byte
	// FirstRow puts runs in order.
	FirstRow int
	Lines    []byte
}

// AddRow appends a rejected row as it was written, after why, and returns the bytes that it took.
func (r *Rejects) AddRow(row *feed.Row, isFirst bool) int64 {
	if isFirst {
		r.Header = RejectsHeader(row.Header)
	}
	before := len(r.Lines)
	r.Add(Problem{Row: row.Number, Fault: *row.Rejected}, row.Cells)
	return int64(len(r.Lines) - before)
}

// Add appends a line.
func (r *Rejects) Add(problem Problem, cells []string) {
	if len(r.Lines) == 0 {
		r.FirstRow = problem.Row
	}
	r.Lines = appendLine(r.Lines, append([]string{strconv.Itoa(problem.Row), problem.Code, problem.Message}, cells...))
}

// RejectsHeader starts the sheet, with the mark by which a spreadsheet knows UTF-8.
func RejectsHeader(columns []string) []byte {
	return appendLine([]byte("\uFEFF"), append([]string{"lowtide_row", "lowtide_code", "lowtide_problem"}, columns...))
}

// formulaStart also looks within a cell, where a spreadsheet that expects semicolons would split it.
var formulaStart = regexp.MustCompile(`(^|[;\t\r\n])([ "]*[-=+@＝＋－＠])`)

func appendLine(sheet []byte, cells []string) []byte {
	for i, cell := range cells {
		cells[i] = formulaStart.ReplaceAllString(cell, "$1'$2")
	}
	buffer := bytes.NewBuffer(sheet)
	_ = csv.NewWriter(buffer).WriteAll([][]string{cells}) // A buffer takes everything.
	return buffer.Bytes()
}
