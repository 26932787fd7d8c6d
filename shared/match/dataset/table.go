package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"lowtide/shared/feed/decode"
	"lowtide/shared/gtin"
	"lowtide/shared/match"
	"lowtide/shared/money"
	"lowtide/shared/offer"
	"lowtide/shared/pricetext"
)

type row struct {
	columns, cells []string
}

func readTable(path string, needed []string, each func(*row) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	table, err := openTable(file, needed)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	r := row{columns: columnNames(table.Header)}
	for {
		record, err := table.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return fmt.Errorf("%s: %w", path, err)
		case record.IsBlank():
			continue
		}
		r.cells = record.Cells
		if err := cmp.Or(r.checkWidth(), each(&r)); err != nil {
			return fmt.Errorf("%s, row %d: %w", path, record.Number, err)
		}
	}
}

func openTable(file *os.File, needed []string) (*decode.Table, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	opened, err := decode.Open(file, info.Size())
	if err != nil {
		return nil, err
	}
	score := func(header []string) int {
		columns := columnNames(header)
		lacking := slices.DeleteFunc(slices.Clone(needed), func(name string) bool { return slices.Contains(columns, name) })
		return decode.UsableScore * (len(needed) - len(lacking)) / len(needed)
	}
	table, err := opened.Table(score)
	if err == nil && score(table.Header) < decode.UsableScore {
		err = fmt.Errorf("the header must have the columns %s", strings.Join(needed, ", "))
	}
	return table, err
}

func columnNames(header []string) []string {
	names := make([]string, len(header))
	for i, cell := range header {
		names[i] = strings.Join(strings.Fields(strings.ToLower(cell)), "_")
	}
	return names
}

func (r *row) checkWidth() error {
	if len(r.cells) == 1 {
		return errors.New("it has a single cell")
	}
	if len(r.cells) > len(r.columns) && strings.TrimSpace(strings.Join(r.cells[len(r.columns):], "")) != "" {
		return errors.New("it has more cells than the header; put quotation marks around text that holds the separator")
	}
	return nil
}

func (r *row) cell(name string) string {
	if i := slices.Index(r.columns, name); i >= 0 && i < len(r.cells) {
		return strings.Clone(strings.TrimSpace(r.cells[i]))
	}
	return ""
}

// listing takes prices without a currency to be in one with two decimal places.
func (r *row) listing(prefix string) (l match.Listing, err error) {
	cell := func(name string) string { return r.cell(prefix + name) }
	l.Details = offer.Details{Title: cell("title"), Brand: cell("brand"), MPN: cell("mpn"), Category: cell("category"), Description: cell("description")}
	l.GTIN, _ = gtin.Parse(cell("gtin"))
	if l.Currency, err = money.ParseCurrency(cmp.Or(cell("currency"), "USD")); err != nil || cell("price") == "" {
		return l, err
	}
	price, err := pricetext.Parse(cell("price"), l.Currency)
	if errors.Is(err, pricetext.ErrNoAmount) { // such as "n/a"
		return l, nil
	}
	if err != nil {
		return l, fmt.Errorf("%sprice: %w", prefix, err)
	}
	l.Price, l.Currency = money.Maybe{Minor: price.Amount, Known: price.Amount > 0}, price.Currency
	return l, nil
}
