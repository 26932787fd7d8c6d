// Package rate converts amounts between currencies, exactly.
package rate

import (
	"math/big"
	"regexp"
	"slices"

	"lowtide/shared/money"
	"lowtide/shared/problem"
)

// Source is who set a rate.
type Source string

// The sources.
const (
	ECB      Source = "ecb"
	Operator Source = "operator"
)

// Rate says that one unit of Base costs Rate units of Quote.
type Rate struct {
	Source Source         `json:"source" enum:"ecb,operator"`
	Base   money.Currency `json:"base"`
	Quote  money.Currency `json:"quote"`
	Rate   string         `json:"rate" doc:"What one unit of base costs in quote"`
	Date   string         `json:"date" format:"date"`
}

var decimal = regexp.MustCompile(`^\d{1,9}(\.\d{1,12})?$`)

// New checks a rate as it was written.
func New(source Source, base, quote, value, date string) (r Rate, err error) {
	r = Rate{Source: source, Rate: value, Date: date}
	if r.Base, r.Quote, err = Pair(base, quote); err != nil {
		return r, err
	}
	if !decimal.MatchString(value) || r.value().Sign() == 0 {
		return r, problem.Invalid.Errorf("rate: %.40q is not a decimal number above zero, such as 1.27", value)
	}
	return r, nil
}

// Pair reads two currency codes.
func Pair(base, quote string) (from, to money.Currency, err error) {
	if from, err = money.ParseCurrency(base); err != nil {
		return from, to, problem.Invalid.Errorf("base: %.100v", err)
	}
	if to, err = money.ParseCurrency(quote); err != nil {
		return from, to, problem.Invalid.Errorf("quote: %.100v", err)
	}
	if from == to {
		return from, to, problem.Invalid.Errorf("quote: a rate is between two different currencies")
	}
	return from, to, nil
}

func (r Rate) value() *big.Rat {
	value, _ := new(big.Rat).SetString(r.Rate)
	return value
}

// Conversion turns amounts of one currency into another.
type Conversion struct {
	// Rate is between whole units, and Factor between minor ones.
	Rate, Factor *big.Rat
	// Date is that of the oldest rate that went into it.
	Date string
}

// Table has a conversion into one currency from each that rates lead from, itself included.
type Table map[money.Currency]Conversion

// Into chains as few rates as it can for each currency, and prefers an operator's to the ECB's.
func Into(target money.Currency, rates []Rate) Table {
	table := Table{target: {Rate: big.NewRat(1, 1), Factor: big.NewRat(1, 1)}}
	for reached := []money.Currency{target}; len(reached) > 0; {
		next := table.extend(target, reached, rates, Operator)
		next = append(next, table.extend(target, reached, rates, ECB)...)
		reached = next
	}
	return table
}

// extend adds the currencies that are one of a source's rates away from those reached.
func (t Table) extend(target money.Currency, reached []money.Currency, rates []Rate, source Source) (added []money.Currency) {
	for _, r := range rates {
		from, via := r.Base, r.Quote
		if slices.Contains(reached, from) {
			from, via = via, from
		}
		if _, known := t[from]; known || r.Source != source || !slices.Contains(reached, via) {
			continue
		}
		value := r.value()
		if from != r.Base {
			value.Inv(value)
		}
		c := Conversion{Rate: value.Mul(value, t[via].Rate), Date: r.Date}
		if via != target {
			c.Date = min(c.Date, t[via].Date)
		}
		c.Factor = new(big.Rat).Mul(c.Rate, big.NewRat(int64(target.Unit()), int64(from.Unit())))
		t[from], added = c, append(added, from)
	}
	return added
}

// Convert rounds to the nearest minor unit, but never makes something free.
func (c Conversion) Convert(amount money.Minor) money.Minor {
	if amount == 0 {
		return 0
	}
	return max(1, Scale(amount, c.Factor))
}

// Scale multiplies an amount, rounding a half up and stopping at money.Max.
func Scale(amount money.Minor, factor *big.Rat) money.Minor {
	n := new(big.Int).Mul(big.NewInt(2*int64(amount)), factor.Num())
	n.Quo(n.Add(n, factor.Denom()), new(big.Int).Lsh(factor.Denom(), 1))
	if !n.IsInt64() {
		return money.Max
	}
	return min(money.Minor(n.Int64()), money.Max)
}
