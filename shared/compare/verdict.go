package compare

import (
	"time"

	"lowtide/shared/listing"
	"lowtide/shared/money"
	"lowtide/shared/offer"
)

// Rating says how a price compares with the product's past.
type Rating string

// The ratings. Lowest is a good price that no earlier one undercuts.
const (
	Unknown Rating = "unknown"
	Lowest  Rating = "lowest"
	Good    Rating = "good"
	Typical Rating = "typical"
	High    Rating = "high"
)

const (
	day = 24 * time.Hour
	// The typical price is taken over typicalDays, of which at least enoughDays must have had a price.
	typicalDays, enoughDays = 90, 14
	// notablePercent is how far from typical a price must be to be good or high.
	notablePercent = 5
)

// Verdict compares a price with those of the product when new, at all retailers, without shipping.
type Verdict struct {
	Rating       Rating         `json:"rating" enum:"unknown,lowest,good,typical,high" doc:"unknown with fewer than 14 days of prices"`
	Currency     money.Currency `json:"currency"`
	TypicalPrice *string        `json:"typical_price" doc:"The median of each day's cheapest price over 90 days"`
	Low30Days    string         `json:"low_30_days"`
	Low90Days    string         `json:"low_90_days"`
	LowAllTime   string         `json:"low_all_time"`
	DaysKnown    int            `json:"days_known" doc:"How many of the last 90 days had a price"`
}

// past gathers what a verdict needs from the prices that listings have had.
type past struct {
	now               time.Time
	low30, low90, low money.Minor
	// cheapest is the lowest price at this time of day, so many days ago. Zero is none.
	cheapest [typicalDays]money.Minor
}

func (m Market) judge(price money.Minor, listings []Listing, now time.Time) *Verdict {
	p := past{now: now, low30: price, low90: price, low: price}
	for i := range listings {
		switch conversion, known := m.Rates[listings[i].Currency]; {
		case listings[i].Condition != offer.New, listings[i].NoHistory:
		case listings[i].Currency == m.Currency:
			p.add(&listings[i], func(amount money.Minor) money.Minor { return amount })
		case known:
			p.add(&listings[i], conversion.Convert)
		}
	}
	var days []money.Minor
	for _, cheapest := range p.cheapest {
		if cheapest > 0 {
			days = append(days, cheapest)
		}
	}
	v := &Verdict{
		Rating: Unknown, Currency: m.Currency, DaysKnown: len(days),
		Low30Days: m.Currency.Format(p.low30), Low90Days: m.Currency.Format(p.low90), LowAllTime: m.Currency.Format(p.low),
	}
	if len(days) >= enoughDays {
		typical := money.Median(days)
		v.Rating, v.TypicalPrice = rating(price, typical, p.low), new(m.Currency.Format(typical))
	}
	return v
}

func rating(price, typical, low money.Minor) Rating {
	switch {
	case 100*price >= (100+notablePercent)*typical:
		return High
	case 100*price > (100-notablePercent)*typical:
		return Typical
	case price == low:
		return Lowest
	}
	return Good
}

func (p *past) add(l *Listing, convert func(money.Minor) money.Minor) {
	from := l.ListedAt
	for span := range l.Trail.All() {
		p.held(from, listing.Span{Price: convert(span.Price), Until: span.Until})
		from = span.Until.Add(span.Lapse)
	}
	if !l.Price.Known {
		return
	}
	current := listing.Span{Price: convert(l.Price.Minor), Until: l.StaleAt}
	if l.Availability != offer.InStock {
		// Nothing says when it sold out. It may have been a low, but it is not what people usually pay.
		from, current.Until = p.now.Add(day), l.SeenAt
	}
	p.held(from, current)
}

func (p *past) held(from time.Time, span listing.Span) {
	age := p.now.Sub(span.Until)
	if p.low = min(p.low, span.Price); age <= 90*day {
		p.low90 = min(p.low90, span.Price)
	}
	if age <= 30*day {
		p.low30 = min(p.low30, span.Price)
	}
	for ago := max(0, age/day); ago < typicalDays && ago*day <= p.now.Sub(from); ago++ {
		if ago*day > age && (p.cheapest[ago] == 0 || span.Price < p.cheapest[ago]) {
			p.cheapest[ago] = span.Price
		}
	}
}
