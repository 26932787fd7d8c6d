package feed

import (
	"slices"
	"strings"
	"time"

	"lowtide/shared/offer"
)

// window is when a sale runs: from start, up to but not including end. A zero time is open.
type window struct{ start, end time.Time }

// knownWindow is what a row's sale dates were read as. Rows share a few, and dates are slow to read.
type knownWindow struct {
	window  window
	fault   *offer.Fault
	warning *offer.Fault
}

const (
	mostKnownWindows = 10_000
	longestDates     = 100
)

func (r *rowReader) readWindow() (window, *offer.Fault) {
	cells := [3]string{r.entry.text(saleDates), r.entry.text(saleStart), r.entry.text(saleEnd)}
	if cells == [3]string{} {
		return window{}, nil
	}
	if max(len(cells[0]), len(cells[1]), len(cells[2])) > longestDates {
		return window{}, offer.Faultf("invalid_sale_dates", "a sale date is too long to be one; write it as 2030-03-31")
	}
	known := r.windows[cells]
	if known == nil {
		known = new(knownWindow)
		known.fault = r.parseWindow(known)
		if len(r.windows) == mostKnownWindows {
			clear(r.windows)
		}
		r.windows[[3]string{strings.Clone(cells[0]), strings.Clone(cells[1]), strings.Clone(cells[2])}] = known
	}
	if known.warning != nil {
		r.row.Warnings = append(r.row.Warnings, *known.warning)
	}
	return known.window, known.fault
}

func (r *rowReader) parseWindow(known *knownWindow) (fault *offer.Fault) {
	start, end := r.entry.values[saleStart], r.entry.values[saleEnd]
	if both := r.entry.text(saleDates); !isPlaceholder(both) {
		first, last, ok := cutRange(both)
		if !ok {
			return offer.Faultf("invalid_sale_dates", "the sale dates %.80q are not a start and an end; write them as 2030-03-01/2030-03-31", both)
		}
		start, end = value{text: first}, value{text: last}
	}
	during := &known.window
	if during.start, fault = r.readMoment(start, false, known); fault != nil {
		return fault
	}
	if during.end, fault = r.readMoment(end, true, known); fault != nil {
		return fault
	}
	if during.end.After(r.opts.Now) && !during.end.After(during.start) {
		return offer.Faultf("invalid_sale_dates", "the sale ends (%.40s) before it starts (%.40s); correct the dates", end.text, start.text)
	}
	return nil
}

func cutRange(text string) (start, end string, ok bool) {
	if parts := strings.Split(text, "/"); len(parts) == 2 || len(parts) == 6 {
		half := len(parts) / 2
		return strings.TrimSpace(strings.Join(parts[:half], "/")), strings.TrimSpace(strings.Join(parts[half:], "/")), true
	}
	for _, separator := range []string{" - ", " – ", " to "} {
		if start, end, ok = strings.Cut(text, separator); ok {
			break
		}
	}
	return start, end, ok
}

// readMoment reads one end of a window. Where day and month could be swapped, it goes by the
// retailer's country, but only if today's price is the same either way.
func (r *rowReader) readMoment(v value, isEnd bool, known *knownWindow) (time.Time, *offer.Fault) {
	if isPlaceholder(v.text) || strings.HasPrefix(v.text, "0000-00-00") {
		return time.Time{}, nil
	}
	readings := parseMoment(dateText(v), isEnd)
	if len(readings) == 0 {
		return time.Time{}, offer.Faultf("invalid_sale_dates", "the sale date %.60q cannot be read; write it as 2030-03-31 or 2030-03-31T23:59+01:00", v.text)
	}
	if r.opts.Retailer.Country == "US" {
		slices.Reverse(readings)
	}
	likely, other := readings[0], readings[len(readings)-1]
	if likely.After(r.opts.Now) != other.After(r.opts.Now) {
		return time.Time{}, offer.Faultf("ambiguous_sale_date", "the sale date %.60q could have the day or the month first; write it as 2030-03-31", v.text)
	}
	if !likely.Equal(other) && likely.After(r.opts.Now) {
		known.warning = offer.Faultf("ambiguous_sale_date", "the sale date %.60q was read in the order usual in %s; write it as 2030-03-31", v.text, r.opts.Retailer.Country)
	}
	return likely, nil
}
