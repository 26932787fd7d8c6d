package demo

import (
	"math"
	"time"

	"lowtide/shared/money"
)

const (
	day  = 24 * time.Hour
	tick = 5 * time.Second
)

// ware is a product at one shop.
type ware struct {
	product
	shop int
}

// Each question about a ware gets its own run of chances.
const (
	sells = iota
	hasBarcode
	markup
	drift
	sale
	flicker
	soldOut
)

func (w ware) chance(question, period int) float64 { return chance(w.number, w.shop, question, period) }

// period numbers stretches of time. They start at another moment for each ware.
func (w ware) period(at time.Time, length time.Duration) int {
	return int((at.UnixNano() + int64(w.chance(-1, 0)*float64(length/tick))*int64(tick)) / int64(length))
}

// isLively marks the wares that move while one watches. The first product is the banner's example.
func (w ware) isLively() bool { return w.number%8 == 0 }

func (w ware) isSold() bool { return w.number == 0 || w.chance(sells, 0) < 0.8 }

func (w ware) shownBarcode() string {
	if w.number != 0 && w.chance(hasBarcode, 0) < 0.3 {
		return ""
	}
	return w.barcode[1:]
}

// usualPrice drifts every ten days, and is on sale about one time in six.
func (w ware) usualPrice(at time.Time) money.Minor {
	dollars := w.worth * (0.92 + 0.16*w.chance(markup, 0)) * (0.96 + 0.08*w.chance(drift, w.period(at, 10*day)))
	if depth := w.chance(sale, w.period(at, 4*day)); depth < 0.17 {
		dollars *= 0.72 + depth
	}
	return money.Minor(math.Round(dollars))*100 - 1
}

// price is what the shop's API says, which for a few wares is a slip of the decimal point.
func (w ware) price(at time.Time) money.Minor {
	price := w.usualPrice(at)
	switch {
	case w.number%97 == 41 && w.shop == w.number%len(shops):
		return price / 100
	case w.isLively():
		return price - 50*money.Minor(6*w.chance(flicker, w.period(at, tick*time.Duration(1+w.number%5))))
	}
	return price
}

func (w ware) inStock(at time.Time) bool {
	length := 3 * day
	if w.isLively() {
		length = 3 * tick
	}
	return w.number == 0 || w.chance(soldOut, w.period(at, length)) > 0.08
}
