package feed

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	"lowtide/shared/feed/decode"
)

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
			if readings = append(readings, day.Add(clock-offset)); strings.HasPrefix(layout, "2006") {
				break // with the year first there is one reading
			}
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
