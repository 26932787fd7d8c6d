package notify

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"text/template"
	"unicode"

	"lowtide/shared/alert"
	"lowtide/shared/offer"
)

const (
	maxListed      = 50
	maxTitleLength = 120
	maxShortTitle  = 60
)

//go:embed letters.txt
var letterText string

var letters = template.Must(template.New("").Funcs(template.FuncMap{"title": titleOf, "link": linkOf, "isZero": isZero}).Parse(letterText))

// newsOf keeps the latest hit on each offer, since several alerts or windows can bring the same one.
func newsOf(hits []alert.Hit) []alert.Hit {
	seen := map[int64]bool{}
	var news []alert.Hit
	for _, hit := range slices.Backward(hits) {
		if !seen[hit.ListingID] {
			news, seen[hit.ListingID] = append(news, hit), true
		}
	}
	slices.Reverse(news)
	return news
}

// headline is a mail's subject and a push message's title.
func headline(news []alert.Hit) string {
	first := news[0]
	title := shortened(titleOf(first.Title, first.ProductID), maxShortTitle)
	if first.Condition != offer.New {
		title += " (" + string(first.Condition) + ")"
	}
	switch {
	case len(news) > 1:
		return fmt.Sprintf("%d price alerts: %s and %d more", len(news), title, len(news)-1)
	case first.Kind == alert.BackInStock:
		return fmt.Sprintf("%s is in stock at %s for %s %s", title, first.Retailer, first.Price, first.Currency)
	}
	return fmt.Sprintf("%s is %s %s at %s", title, first.Price, first.Currency, first.Retailer)
}

// titleOf keeps a retailer's text to one line, with nothing that steers how the rest is shown.
func titleOf(title string, productID int64) string {
	words := strings.FieldsFunc(title, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	})
	// Mail programs decode "=?" in a header as the start of an encoded word.
	line := strings.ReplaceAll(strings.Join(words, " "), "=?", "= ?")
	return cmp.Or(shortened(line, maxTitleLength), fmt.Sprintf("Product %d", productID))
}

// linkOf keeps an address in one piece.
func linkOf(address string) string {
	var link strings.Builder
	for _, b := range []byte(address) {
		if b <= ' ' || b > '~' {
			fmt.Fprintf(&link, "%%%02X", b)
		} else {
			link.WriteByte(b)
		}
	}
	return link.String()
}

func shortened(text string, limit int) string {
	if characters := []rune(text); len(characters) > limit {
		return strings.TrimSpace(string(characters[:limit-3])) + "..."
	}
	return text
}

func isZero(amount string) bool { return strings.Trim(amount, "0.") == "" }
