package anomaly

import (
	"fmt"
	"strings"

	"lowtide/shared/money"
)

// absurdFactor is under 100, so that a misplaced decimal point is caught on a price that also moved.
const absurdFactor = 50

// implausibility says why no shop can mean a price, or returns "".
func (c Case) implausibility() string {
	if c.isUsual() {
		return ""
	}
	price := c.Currency.Format(c.Price)
	reference, name := c.reference()
	switch {
	case c.Price <= max(1, c.Currency.Unit()/100):
		return price + " is next to nothing"
	case c.isPlaceholder(price, reference):
		return price + " looks like a placeholder"
	case reference > 0 && isAbsurd(reference, c.Price):
		return fmt.Sprintf("%s is out of all proportion to %s, %s", price, name, c.Currency.Format(reference))
	}
	return ""
}

// againstOnePeer doubts a first price that is out of all proportion to the only other retailer's. It
// can be proven, so that one wrong price does not keep all later shops out.
func (c Case) againstOnePeer() Doubt {
	prices := c.Peers.accepted()
	if len(c.Recent) > 0 || len(prices) != 1 || !isAbsurd(prices[0], c.Price) {
		return Doubt{}
	}
	return c.moveFrom(prices[0], "the price at the only other retailer")
}

func isAbsurd(reference, price money.Minor) bool {
	return price >= absurdFactor*reference || reference >= absurdFactor*price
}

// reference is the best idea of what the price should be, or zero.
func (c Case) reference() (money.Minor, string) {
	if len(c.Recent) > 0 {
		return c.Recent[len(c.Recent)-1], "the previous price"
	}
	// A single other retailer is as likely to be the wrong one.
	if prices := c.Peers.accepted(); len(prices) > 1 {
		return money.Median(prices), "the price at other retailers"
	}
	return 0, ""
}

// isPlaceholder knows 999999 and 123456. Shops really ask 999 or 9999, so those count only as a leap.
func (c Case) isPlaceholder(price string, reference money.Minor) bool {
	whole, _, _ := strings.Cut(price, ".")
	const counting = "1234567890"
	if len(whole) < 3 || strings.Trim(whole, whole[:1]) != "" && whole != counting[:min(len(whole), len(counting))] {
		return false
	}
	leapt := reference > 0 && c.Price > 3*reference && whole[0] == '9'
	return leapt || c.Price/c.Currency.Unit() >= 50_000*roughlyADollar(c.Currency)
}

// roughlyADollar is right to an order of magnitude: enough to know that 99999 yen is a real price.
func roughlyADollar(currency money.Currency) money.Minor {
	for units, codes := range map[money.Minor]string{
		10:     "BRL BWP CNY CZK DKK EGP GHS GTQ HKD HNL MAD MDL MOP MUR MXN NIO NOK PHP SEK THB TRY TWD UAH UYU ZAR ZMW",
		100:    "AFN ALL AMD AOA BDT CRC DOP DZD ETB HTG HUF INR ISK JMD JPY KES KGS KZT LKR MKD MZN NPR PKR RSD RUB VES XAF XOF XPF YER",
		1000:   "ARS BIF CDF CLP COP GNF IQD KHR KRW MGA MMK MNT MWK NGN PYG RWF TZS UGX",
		10_000: "IDR IRR LAK LBP SYP UZS VND",
	} {
		if strings.Contains(codes, string(currency)) {
			return units
		}
	}
	return 1
}
