package search

import (
	"math/big"
	"slices"
	"time"

	"lowtide/shared/compare"
	"lowtide/shared/listing"
	"lowtide/shared/money"
	"lowtide/shared/problem"
)

// DropMemory is how long a fall in price counts as a drop.
const DropMemory = 30 * 24 * time.Hour

// Drop returns how far a price lately fell from the one before, in hundredths of a percent, and when.
func Drop(price money.Maybe, trail listing.Trail, now time.Time) (fall int64, at *time.Time) {
	var previous listing.Span
	for span := range trail.All() {
		previous = span
	}
	if !price.Known || previous.Price <= price.Minor || now.Sub(previous.Until) > DropMemory {
		return 0, nil
	}
	return int64(10_000*float64(previous.Price-price.Minor)/float64(previous.Price) + 0.5), &previous.Until
}

// Scale says how one currency's prices are filtered and sorted. The key of a price is price × Factor
// + Offset, where the offset keeps a currency that has no rate apart from all others.
type Scale struct {
	Currency       money.Currency
	Min, Max       money.Minor
	Factor, Offset *big.Rat
}

// KeyDigits is how many decimal places a factor, and so a key, can have.
const KeyDigits = 20

var apart, _ = new(big.Rat).SetString("1e40")

// scales has one for each currency that the query's prices can be in.
func (q *Query) scales(market compare.Market, currencies []money.Currency) (scales []Scale, err error) {
	low, err := bound("min_price", q.MinPrice, market.Currency, 0)
	if err != nil {
		return nil, err
	}
	high, err := bound("max_price", q.MaxPrice, market.Currency, money.Max)
	if err != nil {
		return nil, err
	}
	if low > high {
		return nil, problem.Invalid.Errorf("min_price: %s is above max_price, %s", q.MinPrice, q.MaxPrice)
	}
	// The empty currency is that of offers with no price, which come last.
	for i, currency := range append(slices.Clone(currencies), "") {
		scale := Scale{Currency: currency, Max: money.Max, Factor: big.NewRat(1, 1), Offset: new(big.Rat)}
		conversion, known := market.Rates[currency]
		switch {
		case known:
			scale.Factor.SetString(conversion.Factor.FloatString(KeyDigits))
			scale.Min, scale.Max = leastConvertingTo(low, conversion.Factor), leastConvertingTo(high+1, conversion.Factor)-1
		case q.limitsPrice():
			continue
		default:
			scale.Offset.Mul(apart, big.NewRat(int64(i+1), 1))
		}
		scales = append(scales, scale)
	}
	return scales, nil
}

func bound(name, text string, currency money.Currency, otherwise money.Minor) (money.Minor, error) {
	if text == "" {
		return otherwise, nil
	}
	amount, err := currency.Parse(text)
	if err != nil {
		return 0, problem.Invalid.Errorf("%s: %v", name, err)
	}
	if amount < 0 {
		return 0, problem.Invalid.Errorf("%s: a price is not negative", name)
	}
	return amount, nil
}

// leastConvertingTo is the lowest amount that, converted and rounded, is at least a bound.
func leastConvertingTo(bound money.Minor, factor *big.Rat) money.Minor {
	return ceiling(new(big.Rat).Quo(big.NewRat(2*int64(bound)-1, 2), factor))
}

// ceiling rounds up, to between nothing and just over money.Max.
func ceiling(value *big.Rat) money.Minor {
	if value.Sign() <= 0 {
		return 0
	}
	if value.Cmp(big.NewRat(int64(money.Max), 1)) > 0 {
		return money.Max + 1
	}
	whole := money.Minor(new(big.Int).Quo(value.Num(), value.Denom()).Int64())
	if value.IsInt() {
		return whole
	}
	return whole + 1
}

// After returns the price and product past which this currency's offers come later than a position.
func (s Scale) After(p *Position) (price money.Minor, product int64) {
	if p == nil {
		return s.Min, 0
	}
	exact, _ := new(big.Rat).SetString(p.Key)
	exact.Quo(exact.Sub(exact, s.Offset), s.Factor)
	if price = max(s.Min, ceiling(exact)); exact.Cmp(big.NewRat(int64(price), 1)) == 0 {
		return price, p.Product
	}
	return price, 0
}

func (s Scale) key(price money.Minor) *big.Rat {
	key := big.NewRat(int64(price), 1)
	return key.Add(key.Mul(key, s.Factor), s.Offset)
}
