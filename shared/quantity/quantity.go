// Package quantity reads how much of something a listing sells, for unit prices.
package quantity

import (
	"cmp"
	"math/big"
	"regexp"
	"slices"
	"strings"
)

// Unit is what a unit price is for.
type Unit string

// The units.
const (
	Kilogram Unit = "kg"
	Litre    Unit = "l"
	Item     Unit = "item"
)

// Quantity is an exact amount of a unit.
type Quantity struct {
	Amount *big.Rat
	Unit   Unit
}

var measures = []struct {
	names *regexp.Regexp
	size  string
	unit  Unit
}{
	{measure(`kg|kilos?|kilograms?`), "1", Kilogram},
	{measure(`g|gr|grams?|gramm`), "0.001", Kilogram},
	{measure(`lbs?|pounds?`), "0.45359237", Kilogram},
	{measure(`oz|ounces?`), "0.028349523125", Kilogram},
	{measure(`l|ltr|lit(?:er|re)s?`), "1", Litre},
	{measure(`cl`), "0.01", Litre},
	{measure(`ml`), "0.001", Litre},
	{measure(`fl\.? ?oz|fluid ounces?`), "0.0295735295625", Litre},
}

// A number stands alone, or follows "6x": the 5 of "A5 G" and the 2 of "1/2 lb" are none.
const start = `(?:^|[\s(,;×]|[\d\s]x)`

func measure(names string) *regexp.Regexp {
	return regexp.MustCompile(start + `(\d{1,5}(?:[.,]\d{1,3})?)[ -]?(?:` + names + `)(?:$|[^\pL\d])`)
}

var (
	pack = regexp.MustCompile(`\b(\d{1,3}) ?[x×] ?\d[\d.,]* ?(?:k?g|[mc]?l|oz|fl)\b|\d ?(?:k?g|[mc]?l|oz) ?[x×] ?(\d{1,3})\b|` +
		`(?:^|[\s(,])(\d{1,3})[ -]?(?:pack|pk|er[ -]pack)\b|\b(?:pack|case|box) of (\d{1,3})\b`)
	count = regexp.MustCompile(`(?:^|[\s(,])(\d{1,4})[ -]?(?:count|ct|pcs|tablets|capsules|softgels|pods|rolls|wipes|bags|cans|bottles|bars)\b`)

	// The litres of a kettle and the kilograms of a washer are not what is sold, so a title's measure
	// counts only for what is used up.
	consumable = wordIn(`coffee|espresso|tea|cocoa|soda|cola|juice|water|milk|beer|wine|whiske?y|gin|vodka|rum|drink|beverage|syrup|oil|vinegar|
		sauce|ketchup|honey|jam|butter|cheese|yogh?urt|chocolate|candy|snack|chip|crisp|biscuit|cookie|nut|almond|cereal|oat|muesli|rice|pasta|
		flour|sugar|salt|spice|bean|protein|powder|food|kibble|litter|grocery|groceries|shampoo|conditioner|soap|lotion|cream|serum|sunscreen|
		toothpaste|deodorant|parfum|perfume|toilette|detergent|softener|bleach|paint|kaffee|café`)
	durable = wordIn(`maker|machine|grinder|kettle|cooker|fryer|blender|mixer|heater|cooler|cooling|dispenser|filter|pump|press|mug|cup|glass|
		pot|pan|jug|bowl|flask|tumbler|container|canister|tank|scale|shaker|processor|frother|sprayer|fridge|refrigerator|steel|reusable|
		insulated|water bottle|resistant|repellent`)
)

func wordIn(list string) *regexp.Regexp {
	return regexp.MustCompile(`(?:^|\PL)(?:` + strings.NewReplacer("\n", "", "\t", "").Replace(list) + `)s?(?:$|\PL)`)
}

// Of returns the quantity that a title, with its size attribute, states beyond doubt.
func Of(title, size, category string) (Quantity, bool) {
	text := strings.ToLower(title + " ; " + size)
	if !strings.ContainsAny(text, "123456789") {
		return Quantity{}, false
	}
	packs, onePack := only(pack, text)
	pieces, oneCount := only(count, text)
	if !onePack || !oneCount {
		return Quantity{}, false
	}
	if consumable.MatchString(text+" "+strings.ToLower(category)) && !durable.MatchString(text) {
		// With a count as well, the measure may be that of each piece or of them all.
		if found := measured(text); len(found) > 0 && pieces == "" {
			q := found[0]
			agreed := !slices.ContainsFunc(found, q.differs)
			q.Amount.Mul(q.Amount, number(cmp.Or(packs, "1")))
			return q, agreed && q.Amount.Sign() > 0
		}
	}
	if packs != "" && pieces != "" && packs != pieces {
		return Quantity{}, false
	}
	items := number(cmp.Or(packs, pieces, "1"))
	return Quantity{Amount: items, Unit: Item}, items.Cmp(big.NewRat(1, 1)) > 0
}

// only returns the number that a pattern finds, if any, and false if it finds two different ones.
func only(pattern *regexp.Regexp, text string) (found string, single bool) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		next := cmp.Or(match[1:]...)
		if found != "" && next != found {
			return "", false
		}
		found = next
	}
	return found, true
}

func measured(text string) (found []Quantity) {
	for _, m := range measures {
		for _, match := range m.names.FindAllStringSubmatch(text, -1) {
			amount := number(match[1])
			// "1,000 g" has a thousand, and "1,000 kg" has one.
			if at := strings.IndexAny(match[1], ".,"); at > 0 && len(match[1])-at == 4 && m.size == "0.001" {
				amount.Mul(amount, big.NewRat(1000, 1))
			}
			found = append(found, Quantity{Amount: amount.Mul(amount, number(m.size)), Unit: m.unit})
		}
	}
	return found
}

// differs allows for a label that rounds, as in "12 oz (340 g)".
func (q Quantity) differs(other Quantity) bool {
	gap := new(big.Rat).Sub(q.Amount, other.Amount)
	return q.Unit != other.Unit || gap.Mul(gap.Abs(gap), big.NewRat(50, 1)).Cmp(q.Amount) > 0
}

func number(text string) *big.Rat {
	value, _ := new(big.Rat).SetString(strings.Replace(text, ",", ".", 1))
	return value
}
