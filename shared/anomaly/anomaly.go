// Package anomaly judges a price against its listing's past and against other retailers. The
// pipeline's gate and the detector both ask it, so they read the same medians.
package anomaly

import (
	"cmp"
	"fmt"
	"slices"

	"lowtide/shared/money"
)

// Case is a price and all that is known around it, in one currency and condition.
type Case struct {
	Currency money.Currency
	Price    money.Minor
	// Recent are the listing's latest accepted prices, oldest first.
	Recent []money.Minor
	Peers  Peers
}

// Doubt is why a price must not be shown yet. The zero Doubt is none.
type Doubt struct {
	Reason string
	// Implausible prices are released by a person alone.
	Implausible bool
	// Steep is a drop of more than 80%, or a rise to more than five times. A broken export repeats
	// itself too, so one source cannot prove these by repetition.
	Steep bool
}

// Exists reports whether there is any doubt.
func (d Doubt) Exists() bool { return d.Reason != "" }

// Judge returns the strongest doubt about a price.
func (c Case) Judge() Doubt {
	if reason := c.implausibility(); reason != "" {
		return Doubt{Reason: reason, Implausible: true}
	}
	own, peers := c.AgainstItself(), c.AgainstPeers()
	if !own.Exists() {
		return cmp.Or(peers, c.againstOnePeer())
	}
	own.Steep = own.Steep || peers.Steep
	return own
}

// AgainstItself doubts a move of more than 50% from the previous price or the rolling median.
func (c Case) AgainstItself() Doubt {
	if len(c.Recent) == 0 {
		return Doubt{}
	}
	var buffer [16]money.Minor
	previous, median := c.Recent[len(c.Recent)-1], money.Median(append(buffer[:0], c.Recent...))
	doubt := c.moveFrom(previous, "the previous price")
	if !doubt.Exists() {
		doubt = c.moveFrom(median, "the median of its recent prices")
	}
	doubt.Steep = doubt.Exists() && (isSteep(previous, c.Price) || isSteep(median, c.Price))
	return doubt
}

// AgainstPeers doubts a price that has gone more than 50% from other retailers' median. A shop that
// was already that far out is only dear or cheap.
func (c Case) AgainstPeers() Doubt {
	median, agreed := c.Peers.Median()
	if !agreed {
		return Doubt{}
	}
	if len(c.Recent) > 0 {
		if previous := c.Recent[len(c.Recent)-1]; isFar(median, previous) && (previous < median) == (c.Price < median) {
			return Doubt{}
		}
	}
	return c.moveFrom(median, "the median at other retailers")
}

func (c Case) moveFrom(reference money.Minor, name string) Doubt {
	if !isFar(reference, c.Price) {
		return Doubt{}
	}
	direction := "above"
	if c.Price < reference {
		direction = "below"
	}
	return Doubt{
		Reason: fmt.Sprintf("%s is more than 50%% %s %s, %s", c.Currency.Format(c.Price), direction, name, c.Currency.Format(reference)),
		Steep:  isSteep(reference, c.Price),
	}
}

// isUsual reports whether the listing, or half of the other retailers, already ask about this much.
func (c Case) isUsual() bool {
	near := func(price money.Minor) bool { return !isFar(price, c.Price) }
	agreeing := 0
	for _, peer := range c.Peers.accepted() {
		if near(peer) {
			agreeing++
		}
	}
	return slices.ContainsFunc(c.Recent, near) || agreeing > 0 && 2*agreeing >= len(c.Peers.accepted())
}

// Within reports whether a price is no more than some percent from a reference.
func Within(percent, reference, price money.Minor) bool {
	return 100*max(price-reference, reference-price) <= percent*reference
}

func isFar(reference, price money.Minor) bool { return !Within(50, reference, price) }

func isSteep(reference, price money.Minor) bool { return 5*price < reference || price > 5*reference }
