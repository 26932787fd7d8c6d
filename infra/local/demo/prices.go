package demo

import (
	"math"
	"time"

	"lowtide/shared/money"
	"lowtide/shared/offer"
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
	moment
)

func (w ware) chance(question, period int) float64 { return chance(w.number, w.shop, question, period) }

// period numbers stretches of time. They start at another moment for each ware.
func (w ware) period(at time.Time, length time.Duration) int {
	return int((at.UnixNano() + int64(w.chance(-1, 0)*float64(length/tick))*int64(tick)) / int64(length))
}

// isLively marks the wares that move while one watches. The first product is the banner's example.
func (w ware) isLively() bool { return w.number%8 == 0 }

// isSold has the first product at the shops that are polled, and at no others.
func (w ware) isSold() bool {
	if w.number == 0 {
		return shops[w.shop].source == offer.API
	}
	return w.chance(sells, 0) < shops[w.shop].share
}

// isVague marks the wares that say so little that a person must match them.
func (w ware) isVague() bool { return shops[w.shop].source == offer.Feed && w.number%29 == 7 }

// isForgotten marks the scraped pages that have not been seen for so long that their prices are stale.
func (w ware) isForgotten() bool { return w.shop == driftwood && w.number%3 == 0 }

func (w ware) shownBarcode() string {
	if w.isVague() || w.number != 0 && shops[w.shop].source == offer.API && w.chance(hasBarcode, 0) < 0.3 {
		return ""
	}
	return w.barcode[1:]
}

// usualPrice follows the product's market every nine days. It is cut in the shop's own sales, and in
// a week every two months when most shops cut it.
func (w ware) usualPrice(at time.Time) money.Minor {
	period := w.period(at, 9*day)
	market := 1 + 0.08*math.Sin(float64(period)/2.2+2*math.Pi*chance(w.number))
	dollars := w.worth * market * shops[w.shop].level * (0.96 + 0.08*w.chance(markup, 0)) * (0.98 + 0.04*w.chance(drift, period))
	week := int(at.Unix()/int64(7*day/time.Second)) + w.number
	if depth := w.chance(sale, w.period(at, 4*day)); depth < 0.1 {
		dollars *= 0.76 + 1.5*depth
	} else if week%9 == 0 && w.chance(sale, week) < 0.7 {
		dollars *= 0.88
	}
	return money.Minor(math.Round(dollars))*100 - 1
}

// price is what the shop's API says, which for a few wares is a slip of the decimal point.
func (w ware) price(at time.Time) money.Minor {
	price := w.usualPrice(at)
	switch {
	case w.number%97 == 41 && w.shop == w.number%3:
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
	return w.number == 0 || w.chance(soldOut, w.period(at, length)) > 0.05
}
