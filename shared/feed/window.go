package feed

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"lowtide/shared/feed/decode"
	"lowtide/shared/offer"
)

// window is when a sale runs: from start, up to but not including end. A zero time is open.
type window struct{ start, end time.Time }

// knownWindow is a window with the cells it was read from, as most rows of a sale share them.
type knownWindow struct {
	cells   [3]string
	window  window
	fault   *offer.Fault
	warning *offer.Fault
}

func (r *rowReader) readWindow() (window, *offer.Fault) {
	known := &r.lastWindow
	if cells := [3]string{r.entry.text(saleDates), r.entry.text(saleStart), r.entry.text(saleEnd)}; cells != known.cells {
		*known = knownWindow{cells: cells}
		known.fault = r.parseWindow(known)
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

// dateText spells out a spreadsheet's count of days and a Unix time.
func dateText(v value) string {
	count, err := strconv.ParseFloat(v.text, 64)
	switch {
	case err != nil:
	case count >= 1e9 && count < 1e10:
		return time.Unix(int64(count), 0).UTC().Format(time.RFC3339)
	case count > 30_000 && count < 100_000:
		return decode.SerialDate(count)
	}
	return v.text
}

var momentPattern = regexp.MustCompile(`(?i)^(.+?)(?:(?:T|,? +)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?([AP]M)?)? ?(?:Z|UTC|GMT)?$`)
var offsetPattern = regexp.MustCompile(`(?i)^(.*:\d\d(?:[.,]\d+)?) ?(?:UTC|GMT)?([+-])(\d\d?):?(\d\d)?$`)

// dateLayouts has the day first before the month first.
var dateLayouts = []string{
	"2006-1-2", "2006/1/2", "2006.1.2", "20060102", "2.1.2006", "2. 1. 2006", "2.1.06", "2/1/2006", "1/2/2006", "2/1/06", "1/2/06", "2-1-2006", "1-2-2006",
	"2 Jan 2006", "2 January 2006", "2-Jan-2006", "2-Jan-06", "Jan 2, 2006", "January 2, 2006", "Jan 2 2006", "January 2 2006", "Mon, 2 Jan 2006", "2006年1月2日",
}

// parseMoment returns each time that a text can mean, in UTC unless it has an offset. An end
// includes the day or the minute that it names.
func parseMoment(text string, isEnd bool) []time.Time {
	text, offset := cutOffset(text)
	parts := momentPattern.FindStringSubmatch(text)
	if parts == nil {
		return nil
	}
	clock, ok := timeOfDay(parts[2], parts[3], parts[4], strings.ToUpper(parts[5]), isEnd)
	var readings []time.Time
	for _, layout := range dateLayouts {
		if day, err := time.Parse(layout, parts[1]); ok && err == nil && day.Year() > 1 {
			readings = append(readings, day.Add(clock-offset))
		}
	}
	return readings
}

func cutOffset(text string) (string, time.Duration) {
	parts := offsetPattern.FindStringSubmatch(text)
	if parts == nil {
		return text, 0
	}
	offset := number(parts[3])*time.Hour + number(parts[4])*time.Minute
	if offset > 14*time.Hour { // Meta's "2030-03-01T0:00-23:59" means the whole day
		day, _, _ := strings.Cut(parts[1], "T")
		return day, 0
	}
	if parts[2] == "-" {
		offset = -offset
	}
	return parts[1], offset
}

func timeOfDay(hours, minutes, seconds, half string, isEnd bool) (time.Duration, bool) {
	hour := number(hours)
	if half != "" {
		hour %= 12
	}
	if half == "PM" {
		hour += 12
	}
	clock := hour*time.Hour + number(minutes)*time.Minute + number(seconds)*time.Second
	switch {
	case isEnd && hours == "":
		clock = 24 * time.Hour
	case isEnd && minutes == "59" && cmp.Or(seconds, "59") == "59":
		clock = (hour + 1) * time.Hour
	}
	return clock, clock <= 24*time.Hour && number(minutes) < 60
}

// number reads digits that a pattern matched; none are zero.
func number(digits string) time.Duration {
	n, _ := strconv.Atoi(digits)
	return time.Duration(n)
}
