package feed

import (
	"cmp"
	"html"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"lowtide/shared/gtin"
	"lowtide/shared/offer"
	"lowtide/shared/plaintext"
)

// A longer label is cut, in bytes, and further attributes are left out.
const (
	maxLabel      = 500
	maxAttributes = 50
)

// exponentForm matches what a spreadsheet makes of a long number, such as 4.00638E+12.
var exponentForm = regexp.MustCompile(`^\d([.,]\d+)?[Ee]\+\d+$`)

func lostDigits(text string) bool {
	return len(text) > 3 && text[0] <= '9' && strings.Contains(text, "+") && exponentForm.MatchString(text)
}

func (r *rowReader) readDetails() {
	e, details := &r.entry, &r.row.Item.Details
	details.Description = plaintext.Clip(plainText(e.text(description)), offer.MaxDescriptionLength)
	details.Brand = label(e.text(brand))
	details.MPN = label(e.text(mpn))
	if lostDigits(details.MPN) {
		details.MPN = ""
	}
	details.Category = label(e.text(category))
	details.GTIN = r.readBarcode()
	if address := r.absolute(firstAddress(e.text(image))); len(address) <= offer.MaxURLLength {
		details.ImageURL = address
	}
	for _, option := range e.options {
		if option.name == "" || isPlaceholder(option.value) || len(details.Attributes) == maxAttributes {
			continue
		}
		if details.Attributes == nil {
			details.Attributes = map[string]string{}
		}
		name := strings.ToLower(label(option.name))
		details.Attributes[cmp.Or(attributeNames[name], name)] = label(option.value)
	}
}

// groupedDigits matches a barcode that a spreadsheet showed as a large number.
var groupedDigits = regexp.MustCompile(`^\d{1,3}([.,]\d{3})+$`)

// readBarcode takes the first valid barcode of a list.
func (r *rowReader) readBarcode() string {
	text := plaintext.Clip(r.entry.text(barcode), maxLabel)
	if isPlaceholder(text) || strings.TrimLeft(text, "0") == "" {
		return ""
	}
	if lostDigits(text) {
		r.warn("damaged_gtin", "the barcode %.40q has lost digits in a spreadsheet and was ignored; format the column as text and enter it again", text)
		return ""
	}
	if code, ok := gtin.Parse(text); ok {
		return code
	}
	if text = norm.NFKC.String(text); groupedDigits.MatchString(text) {
		text = strings.NewReplacer(",", "", ".", "").Replace(text)
	}
	for one := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(`,;|/="`, r) }) {
		if code, ok := gtin.Parse(strings.TrimSuffix(one, ".0")); ok {
			return code
		}
	}
	r.warn("invalid_gtin", "the barcode %.40q was ignored: it must have 8, 12, 13 or 14 digits, leading zeros included, and the right check digit", text)
	return ""
}

// readLink drops a link that leads nowhere if the SKU can stand for the listing alone.
func (r *rowReader) readLink() string {
	text := r.entry.text(link)
	if isPlaceholder(text) {
		return ""
	}
	if strings.HasPrefix(text, "https://") { // the item's own check looks at the rest
		return text
	}
	address := r.absolute(text)
	if address == "" && r.row.Item.SKU == "" {
		return text
	}
	if address == "" {
		r.warn("invalid_url", "the link %.100q was ignored; write the whole address, starting with https://", text)
	}
	return address
}

var startsWithHost = regexp.MustCompile(`^(?i)([\pL0-9-]+\.)+\pL{2,}(:\d+)?/|^(?i)www\.`)

// absolute completes an address that lacks its scheme or its site. It is empty if that cannot be done.
func (r *rowReader) absolute(address string) string {
	site := r.opts.Retailer.Site
	switch {
	case address == "" || offer.IsWebAddress(address):
		return address
	case strings.HasPrefix(address, "//"):
		address = "https:" + address
	case startsWithHost.MatchString(address):
		address = "https://" + address
	case site == "" || strings.ContainsAny(address, ": ") || isPlaceholder(address):
		return ""
	case address[0] == '/':
		scheme, rest, _ := strings.Cut(site, "://")
		host, _, _ := strings.Cut(rest, "/")
		address = scheme + "://" + host + address
	default:
		address = site + "/" + address
	}
	if !offer.IsWebAddress(address) {
		return ""
	}
	return address
}

var nextAddress = regexp.MustCompile(`[,;|] |[,;| ]+(https?://|www\.)`)

// firstAddress takes the first of a list of addresses, which may themselves hold commas.
func firstAddress(list string) string {
	if list == "" || strings.HasPrefix(list, "http") && strings.Count(list, ":") == 1 {
		return list
	}
	return nextAddress.Split(list, 2)[0]
}

func label(text string) string {
	if isPlaceholder(text) {
		return ""
	}
	return plaintext.Clip(oneLine(text), maxLabel)
}

func oneLine(text string) string {
	for at := range len(text) {
		if text[at] < ' ' {
			return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' }), " ")
		}
	}
	return text
}

// plainText drops the HTML tags of a description.
func plainText(text string) string {
	if !strings.Contains(text, "<") {
		return text
	}
	var plain strings.Builder
	for text != "" && plain.Len() < 2*offer.MaxDescriptionLength {
		before, rest, found := strings.Cut(text, "<")
		plain.WriteString(before)
		if text = rest; rest != "" && (rest[0] == '/' || rest[0] == '!' || rest[0]|0x20-'a' < 26) {
			_, text, _ = strings.Cut(rest, ">")
			plain.WriteByte(' ')
		} else if found {
			plain.WriteByte('<')
		}
	}
	return strings.Join(strings.Fields(html.UnescapeString(plain.String())), " ")
}
