package page

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"lowtide/shared/gtin"
	"lowtide/shared/offer"
)

// witness is a part of a page that can name the product's code.
type witness int

const (
	markedSKU witness = iota
	labelledSKU
	namedSKU
	scriptedSKU
	// From here on, a code is not said to be a SKU.
	markedID
	namedID
	scriptedID
	inAddress
	partNumber
	barcoded
	witnesses
)

var witnessWeights = [witnesses]float64{
	markedSKU: 7, labelledSKU: 5, namedSKU: 3.5, scriptedSKU: 3.5,
	markedID: 3.5, namedID: 2.2, scriptedID: 2, inAddress: 2.5, partNumber: 2.2, barcoded: 2,
}

// code is a candidate for the SKU, with how sure each witness is of it, from 0 to 1.
type code struct {
	text string
	sure [witnesses]float64
}

// score lets the witnesses that do not call a code a SKU add only a little to those that do.
func (c *code) score() float64 {
	const mostConfirmation = 3
	var called, confirmed float64
	for w, sure := range c.sure {
		if witness(w) < markedID {
			called += sure * witnessWeights[w]
		} else {
			confirmed += sure * witnessWeights[w]
		}
	}
	if called > 0 {
		confirmed = min(confirmed, mostConfirmation)
	}
	return called + confirmed
}

type codes []*code

func (cs *codes) add(text string, w witness, sure float64) {
	if text = cleanCode(text); text == "" {
		return
	}
	at := slices.IndexFunc(*cs, func(c *code) bool { return strings.EqualFold(c.text, text) })
	if at < 0 {
		if at = len(*cs); at == maxCandidates {
			return
		}
		*cs = append(*cs, &code{text: text})
	}
	(*cs)[at].sure[w] = max((*cs)[at].sure[w], sure)
}

// chooseSKU weighs the codes on the page. It is inferred if no part of the page calls it a SKU.
func (r *reading) chooseSKU(s subject, main stated, facts []fact) (sku string, inferred bool) {
	var found codes
	found.add(main.SKU, markedSKU, 1)
	found.add(s.tags.SKU, markedSKU, 0.8)
	for _, p := range s.markup {
		found.add(p.SKU, markedSKU, 0.9)
		found.add(p.id, markedID, 1)
		found.add(p.MPN, partNumber, 1)
	}
	found.add(s.tags.id, markedID, 1)
	for _, f := range facts {
		found.addFact(f)
	}
	r.addNamedCodes(&found)
	for _, p := range s.state {
		found.add(p.SKU, scriptedSKU, 1)
		found.add(p.id, scriptedID, 1)
	}
	for _, l := range s.loose {
		found.add(l.SKU, scriptedSKU, 0.5)
		found.add(l.id, scriptedID, 0.5)
	}
	for _, c := range found {
		if len(c.text) >= 4 && holdsCode(r.address.RequestURI(), c.text) {
			c.sure[inAddress] = 1
		}
	}
	found.add(codeInAddress(r.address), inAddress, 0.9)
	if len(found) == 0 {
		return "", false
	}
	best := slices.MaxFunc(found, func(a, b *code) int { return cmp.Compare(a.score(), b.score()) })
	if best.score() < 2 {
		return "", false
	}
	return best.text, slices.Max(best.sure[:markedID]) == 0
}

func (cs *codes) addFact(f fact) {
	sure := 0.6 + 0.4*f.nearness
	switch {
	case f.label.has(gtinLabel):
		cs.add(f.value, barcoded, 1)
	case f.label.has(mpnLabel):
		cs.add(f.value, partNumber, 1)
	case f.label.has(skuLabel):
		cs.add(f.value, labelledSKU, sure)
	case f.label.has(idLabel):
		cs.add(f.value, markedID, sure)
	}
}

// addNamedCodes reads form fields, data attributes and elements that are named as a code.
func (r *reading) addNamedCodes(found *codes) {
	var named []fact
	values := map[cue]map[string]bool{skuLabel: {}, idLabel: {}}
	for _, at := range r.coded[:min(len(r.coded), 4*maxCandidates)] {
		label, value := r.codeOf(at)
		if value == "" || r.isAside(at) {
			continue
		}
		named = append(named, fact{label, value, r.nearness(int(r.elements[at].from))})
		values[label][value] = true
	}
	for _, f := range named {
		sure := 0.7 + 0.3*f.nearness
		if len(values[f.label]) > 2 { // They cannot all be this product's.
			sure *= 0.55
		}
		if f.label == skuLabel {
			found.add(f.value, namedSKU, sure)
		} else {
			found.add(f.value, namedID, min(sure+0.2, 1))
		}
	}
}

// codeOf returns the code that an element holds, and whether it is named as a SKU or as an ID.
func (o *outline) codeOf(at int) (label cue, value string) {
	e := &o.elements[at]
	consider := func(name cue, text string) {
		if text != "" && isCode(text) && name.has(skuLabel|idLabel) && label != skuLabel && (label == 0 || name.has(skuLabel)) {
			if label, value = idLabel, text; name.has(skuLabel) {
				label = skuLabel
			}
		}
	}
	if e.DataAtom == atom.Input {
		name := e.attribute("name")
		if name == "product" {
			name = "product_id"
		}
		consider(names.in(name)|e.own, e.attribute("value"))
	} else if e.own.has(skuLabel) || !e.own.has(buy) {
		consider(e.own, o.textOf(at))
	}
	for _, a := range e.Attr {
		if strings.HasPrefix(a.Key, "data-") && len(a.Val) <= longestCode {
			consider(names.ending(a.Key), a.Val)
		}
	}
	return label, value
}

const longestCode = 48

// isCode is true of one word that has a digit, or capitals and no small letters.
func isCode(text string) bool {
	if len(text) < 2 || len(text) > longestCode || strings.ContainsFunc(text, func(r rune) bool { return !isCodeRune(r) }) {
		return false
	}
	return hasDigit(text) || len(text) >= 4 && text == strings.ToUpper(text) && text != strings.ToLower(text)
}

func isCodeRune(r rune) bool {
	return isAlphanumeric(r) || r == '-' || r == '_' || r == '.' || r == '/'
}

// cleanCode drops a scheme such as "sku:", and the placeholders that templates leave.
func cleanCode(text string) string {
	if scheme, rest, found := strings.Cut(text, ":"); found && labels.whole(scheme) != 0 {
		text = rest
	}
	switch text = strings.TrimSpace(text); strings.ToLower(text) {
	case "0", "-", "n/a", "na", "none", "null", "undefined", "false", "true", "sku", "default":
		return ""
	}
	if len(text) > offer.MaxSKULength || strings.Contains(text, "://") || strings.ContainsAny(text, "{<\n\x00") {
		return ""
	}
	return text
}

func barcode(text string) string {
	if code, valid := gtin.Parse(text); valid {
		return code
	}
	return ""
}
