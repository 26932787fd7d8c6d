package decode

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

// style is what a cell's number format changes about its meaning.
type style struct {
	isDate, isPercent bool
	// width is the number of digits to which a format such as 000000 pads.
	width int
	// symbol is the text shown beside the number, which may be a currency.
	symbol string
}

func (b *workbook) readStyles() error {
	name, exists := b.targets["styles"]
	if !exists {
		return nil
	}
	custom := map[string]style{}
	var section string
	return b.eachTag(name, func(tag string, attributes map[string]string) {
		switch id := attributes["numfmtid"]; {
		case tag == "cellxfs" || tag == "cellstylexfs" || tag == "dxfs":
			section = tag
		case tag == "numfmt" && section != "dxfs":
			custom[id] = parseStyle(attributes["formatcode"])
		case tag == "xf" && section == "cellxfs":
			found, isCustom := custom[id]
			if !isCustom {
				found = builtInStyle(id)
			}
			b.styles = append(b.styles, found)
		}
	})
}

func builtInStyle(id string) style {
	n, _ := strconv.Atoi(id)
	return style{isPercent: n == 9 || n == 10, isDate: n >= 14 && n <= 22 || n >= 27 && n <= 36 || n >= 45 && n <= 47 || n >= 50 && n <= 58}
}

// literal matches what a format code shows as it is, or uses for spacing, colour and locale.
var literal = regexp.MustCompile(`"([^"]*)"|\[\$([^\]-]*)[^\]]*\]|\\(.)|(\p{Sc})|\[[^\]]*\]|[_*].|(?i:general)`)

func parseStyle(code string) style {
	const longestCode = 255
	code, _, _ = strings.Cut(code[:min(len(code), longestCode)], ";")
	var symbol strings.Builder
	for _, parts := range literal.FindAllStringSubmatch(code, -1) {
		symbol.WriteString(strings.Join(parts[1:], ""))
	}
	pattern := literal.ReplaceAllString(code, "")
	found := style{isDate: strings.ContainsAny(pattern, "dmyhDMYH"), isPercent: strings.Contains(pattern, "%"), symbol: strings.TrimSpace(symbol.String())}
	if strings.Trim(code, "0") == "" {
		found.width = len(code)
	}
	return found
}

// show writes out a date or a percentage, so that a price that Excel took for the 12th of May is
// not read as 45424. Anything else stays a number.
func (s style) show(stored string, from1904 bool) (text string, isNumber bool) {
	value, err := strconv.ParseFloat(stored, 64)
	switch {
	case err != nil:
		return stored, false
	case s.isPercent:
		return strconv.FormatFloat(value*100, 'g', 10, 64) + "%", false
	case s.isDate && from1904:
		return SerialDate(value + 1462), false
	case s.isDate:
		return SerialDate(value), false
	}
	text = strings.TrimSuffix(withoutExponent(stored), ".0")
	if value >= 0 && !strings.Contains(text, ".") {
		text = strings.Repeat("0", max(0, s.width-len(text))) + text
	}
	return text, true
}

// SerialDate writes out a spreadsheet's count of days since 1900, with the time if it has one.
func SerialDate(days float64) string {
	const secondsADay, daysTo1970 = 86_400, 25_569
	moment := time.Unix(int64(days*secondsADay+0.5)-daysTo1970*secondsADay, 0).UTC()
	return strings.TrimSuffix(moment.Format(time.DateTime), " 00:00:00")
}
