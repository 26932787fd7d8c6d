package feed

import (
	"errors"
	"io"
	"regexp"
)

// placesSample is how many rows are looked at to tell how a table writes its amounts.
const placesSample = 1000

var (
	// threePlaces matches an amount with three digits after its last mark.
	threePlaces = regexp.MustCompile(`^(\D*)([\d.,]*[.,]\d{3})(\D*)$`)
	// noGrouping matches one whose mark cannot be grouping thousands: 0.990, 1049.000, 1,049.000.
	noGrouping = regexp.MustCompile(`^\D*(0[.,]|\d{4,}[.,]|[\d,]+,\d{3}\.|[\d.]+\.\d{3},)\d{3}\D*$`)
)

// notePlaces spots a database export in which every price has three decimal places and at least
// one shows it, so that its 19.990 is not read as thousands.
func (t *table) notePlaces() error {
	shown := false
	for range placesSample {
		record, err := t.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		if t.priceAt < 0 || t.priceAt >= len(record.Cells) || !hasDigit(record.Cells[t.priceAt]) {
			continue
		}
		if !threePlaces.MatchString(record.Cells[t.priceAt]) {
			return t.Rewind()
		}
		shown = shown || noGrouping.MatchString(record.Cells[t.priceAt])
	}
	for _, column := range t.columns {
		column.threePlaces = shown
	}
	return t.Rewind()
}

// withFourPlaces adds a zero, after which a mark can only be the decimal one.
func withFourPlaces(text string) string { return threePlaces.ReplaceAllString(text, "${1}${2}0${3}") }
