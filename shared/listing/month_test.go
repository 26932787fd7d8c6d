package listing_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"lowtide/shared/listing"
	"lowtide/shared/money"
	"lowtide/shared/observation"
	"lowtide/shared/offer"
	"lowtide/shared/retailer"
)

// A month of 2,000 products, each at one to six shops that report every 6 or 24 hours, through the
// gate and the detector with no operator.
func TestAMonthOfSalesAndErrors(t *testing.T) {
	m := month{random: rand.New(rand.NewPCG(2027, 1))}
	for range 2000 {
		m.runProduct()
	}
	hidden, waiting := 100-100*float64(m.shown)/float64(m.errors), 100*float64(m.waiting)/float64(m.honest)
	t.Logf("%d errors, %.2f%% never shown; %d honest updates, %.3f%% held, %.3f%% left for a person",
		m.errors, hidden, m.honest, 100*float64(m.held)/float64(m.honest), waiting)
	assert.Greater(t, m.errors, 1000)
	assert.GreaterOrEqual(t, hidden, 99.0)
	assert.Less(t, waiting, 0.1)
}

type month struct {
	random                               *rand.Rand
	errors, shown, honest, held, waiting int
}

type shop struct {
	listing.Edit
	every   int
	regular float64
	// A sale and an error each last some more reports.
	discount            float64
	saleLeft, errorLeft int
	wrong               offer.Item
	wrongShown          bool
	// heldBefore is the honest price that was held at the last report.
	heldBefore money.Minor
}

func (m *month) runProduct() {
	worth := math.Exp(math.Log(500) + m.random.Float64()*math.Log(400))
	shops := make([]*shop, 1+m.random.IntN(6))
	for i := range shops {
		shops[i] = &shop{every: []int{6, 24}[m.random.IntN(2)], regular: worth * (0.85 + 0.3*m.random.Float64())}
		shops[i].Retailer = fmt.Sprint("shop-", i)
	}
	for hour := 0; hour < 30*24; hour += 6 {
		for _, s := range shops {
			if hour%s.every == 0 {
				m.report(s, shops, start.Add(time.Duration(hour)*time.Hour))
			}
		}
	}
}

func (m *month) report(s *shop, shops []*shop, at time.Time) {
	o := observation.Observation{At: at, Source: offer.Feed, Item: m.honestItem(s)}
	if s.errorLeft--; s.errorLeft <= 0 && m.random.Float64() < 0.005 {
		m.errors++
		s.wrong, s.wrongShown, s.errorLeft = m.spoil(o.Item), false, 1
		if m.random.Float64() < 0.2 {
			s.errorLeft += 1 + m.random.IntN(4)
		}
	}
	if s.errorLeft > 0 {
		o.Item = s.wrong
	}
	if o.Check(retailer.Retailer{Currencies: []money.Currency{"USD"}}) != nil {
		return
	}
	if s.Market = nil; s.WantsMarket(&o) {
		s.Market = marketOf(shops)
	}
	outcome := s.Observe(&o)
	m.count(s, &o, outcome)
	if outcome == listing.Added || outcome == listing.Changed {
		market := marketOf(shops)
		for _, other := range shops {
			other.Market = market
			other.Audit(at)
		}
	}
}

func (m *month) count(s *shop, o *observation.Observation, outcome listing.Outcome) {
	if s.wrong.Price.Known && s.Price == s.wrong.Price && s.wrong.Currency == "USD" && !s.wrongShown {
		s.wrongShown = true
		m.shown++
	}
	if s.errorLeft > 0 {
		return
	}
	m.honest++
	if outcome != listing.Held {
		s.heldBefore = 0
		return
	}
	// An update waits for a person if nothing that its shop does next can release it.
	if m.held++; s.Hold.Implausible || s.Hold.Steep || s.heldBefore == o.Price.Minor {
		m.waiting++
	}
	s.heldBefore = o.Price.Minor
}

// honestItem drifts by up to 5% every few days, and is on sale about every other week. One sale
// in ten takes 50 to 75% off. Cuts of more than 80% are left out: they wait for a person by rule.
func (m *month) honestItem(s *shop) offer.Item {
	perReport := float64(s.every) / 24
	if m.random.Float64() < 0.3*perReport {
		s.regular *= 0.95 + 0.1*m.random.Float64()
	}
	if s.saleLeft--; s.saleLeft <= 0 {
		s.discount = 0
		if m.random.Float64() < perReport/14 {
			s.saleLeft, s.discount = (1+m.random.IntN(7))*24/s.every, 0.1+0.35*m.random.Float64()
			if m.random.Float64() < 0.1 {
				s.discount = 0.5 + 0.25*m.random.Float64()
			}
		}
	}
	return offer.Item{SKU: "a", Currency: "USD", Price: money.Some(money.Minor(s.regular * (1 - s.discount)))}
}

// spoil makes, equally often, a decimal shift, a wrong currency or a placeholder. Half of the wrong
// currencies are named; the rest are yen, kronor, pesos, rupees or yuan passed off as dollars.
func (m *month) spoil(item offer.Item) offer.Item {
	pick := func(values ...float64) float64 { return values[m.random.IntN(len(values))] }
	price := float64(item.Price.Minor)
	switch m.random.IntN(6) {
	case 0, 1:
		price *= pick(0.01, 0.1, 10, 100)
	case 2:
		item.Currency, price = "EUR", price*0.9
	case 3:
		price *= pick(150, 10.5, 18, 85, 7.2)
	default:
		price = pick(1, 999_900, 999_999, 9_999_900, 99_999_900, 12_345_600)
	}
	item.Price = money.Some(money.Minor(price))
	return item
}

func marketOf(shops []*shop) (market listing.Market) {
	for _, s := range shops {
		market = append(market, s.Listing)
	}
	return market
}
