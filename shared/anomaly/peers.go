package anomaly

import "lowtide/shared/money"

const (
	// minPeers is how many other retailers make a median.
	minPeers = 3
	// minSupporters is how many of them prove a doubtful price by asking about the same.
	minSupporters  = 2
	supportPercent = 15
)

// Peer is what one other retailer asks for the product. A price of zero is none.
type Peer struct {
	Accepted money.Minor
	// Held is its own doubtful price, unless that is implausible. Shops that cut together prove each other.
	Held money.Minor
}

// Peers has one entry a retailer.
type Peers []Peer

func (p Peers) accepted() []money.Minor {
	prices := make([]money.Minor, 0, len(p))
	for _, peer := range p {
		if peer.Accepted > 0 {
			prices = append(prices, peer.Accepted)
		}
	}
	return prices
}

// Median is the product's median across retailers. There is none unless most of them are near it.
func (p Peers) Median() (median money.Minor, agreed bool) {
	prices := p.accepted()
	if len(prices) < minPeers {
		return 0, false
	}
	median, near := money.Median(prices), 0
	for _, price := range prices {
		if !isFar(median, price) {
			near++
		}
	}
	return median, 2*near > len(prices)
}

// Support reports whether enough other retailers ask about a price.
func (p Peers) Support(price money.Minor) bool {
	supporters := 0
	for _, peer := range p {
		if Within(supportPercent, peer.Accepted, price) || Within(supportPercent, peer.Held, price) {
			supporters++
		}
	}
	return supporters >= minSupporters
}
