package decode

const workbookPart = "xl/workbook.xml"

func (f *File) bestSheet(func([]string) int) (*Table, error) { return nil, unsupported("a workbook") }
