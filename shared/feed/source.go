package feed

import (
	"errors"
	"io"

	"lowtide/shared/feed/decode"
	"lowtide/shared/offer"
)

// MaxRows is the most products that one file may hold.
const MaxRows = 50_000_000

// layout is what differs between a table and a tree of XML or JSON.
type layout interface {
	// next returns the next record that may be a product, with the column of each cell, then io.EOF.
	next() (*decode.Record, []*column, error)
	// misshapen returns why a record's cells cannot be trusted to be what their columns say.
	misshapen(*decode.Record) *offer.Fault
	// written returns a record as a header and cells, for a person to correct.
	written(*decode.Record, *entry) (header, cells []string)
}

// source is an open file whose format is known.
type source struct {
	layout
	opts       Options
	format     *format
	families   *families
	categories map[string]string
	// notes are warnings on the whole file, which its first accepted row carries.
	notes []offer.Fault
}

func open(file io.ReaderAt, size int64, opts Options) (*source, error) {
	if len(opts.Retailer.Currencies) == 0 {
		return nil, errors.New("read a feed: the retailer has no currency")
	}
	if err := opts.Mapping.Validate(); err != nil {
		return nil, decode.Refuse("invalid_mapping", "the mapping cannot be used: %v", err)
	}
	content, err := decode.Open(file, size)
	if err != nil {
		return nil, err
	}
	s := &source{opts: opts}
	if content.Kind == decode.XML || content.Kind == decode.JSON {
		return s, s.openTree(content)
	}
	return s, s.openTable(content)
}

// each calls visit for every product until it returns false. If wanted, the entry is filled first.
func (s *source) each(e *entry, wanted bool, visit func(*decode.Record) bool) error {
	for rows := 0; ; {
		record, columns, err := s.next()
		switch {
		case errors.Is(err, io.EOF) && rows == 0:
			return noProducts()
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case wanted || s.format.isOffer != nil:
			e.fill(record, columns)
		}
		if s.families != nil {
			s.families.notice(e)
		}
		if s.format.isOffer != nil && !s.format.isOffer(e) {
			continue
		}
		if rows++; rows > MaxRows {
			return decode.Refuse("too_large", "the file holds more than %d products; split it into several feeds", MaxRows)
		}
		if !visit(record) {
			return nil
		}
	}
}

func noProducts() error {
	return decode.Refuse("no_products", "the file holds no products, so nothing was changed; check what the export includes")
}

func (s *source) readRows(yield func(*Row) bool) error {
	if err := s.gatherFamilies(); err != nil {
		return err
	}
	reader := newRowReader(s.opts)
	return s.each(&reader.entry, true, func(record *decode.Record) bool {
		if s.families != nil {
			s.families.inherit(&reader.entry)
		}
		if s.format.adjust != nil {
			s.format.adjust(&reader.entry, s)
		}
		row := reader.read(record.Number, s.misshapen(record))
		if row.Rejected != nil {
			row.Header, row.Cells = s.written(record, &reader.entry)
		} else if s.notes != nil {
			row.Warnings, s.notes = append(row.Warnings, s.notes...), nil
		}
		return yield(row)
	})
}

func (s *source) summarize() (Summary, error) {
	summary := Summary{Format: s.format.name}
	var e entry
	err := s.each(&e, s.format.names[change] != "", func(*decode.Record) bool {
		summary.Rows++
		summary.Partial = summary.Partial || isChange(e.text(change))
		return true
	})
	if err != nil {
		return Summary{}, err
	}
	return summary, nil
}

// checkColumns refuses a file whose columns cannot give a price and say what it is the price of.
func checkColumns(header []string, columns []column) error {
	var code, lack string
	switch {
	case !has(columns, price, salePrice):
		code, lack = "no_price_column", "no price column, with the price that a shopper pays"
	case !has(columns, sku, link, group, ownID):
		code, lack = "no_identity_column", "neither a SKU column nor a link column"
	default:
		return nil
	}
	return decode.Refuse(code, "the file has %s; its columns are %s. Add or rename the column, or save a mapping such as %s",
		lack, quoteAll(header), suggestMapping(header, columns))
}
