package chart

import (
	"math"
	"time"

	"lowtide/shared/money"
)

const (
	day = 24 * time.Hour
	// An axis has about this many gaps between its labels, or fewer.
	priceGaps, dateGaps = 5, 7
)

// Date is a label on the axis of time, which is in UTC.
type Date struct {
	X    float64
	Text string
}

// scale chooses round prices that leave a little room around the lines.
func (p *Plot) scale(low, high money.Minor) {
	room := max((high-low)/20, high/100, 1)
	low, high = max(0, low-room), high+room
	gap := roundGap((high - low + priceGaps - 1) / priceGaps)
	p.bottom, p.top = low/gap*gap, (high+gap-1)/gap*gap
	for price := p.bottom; price <= p.top; price += gap {
		p.Prices = append(p.Prices, Mark{Price: price, Y: p.y(price) / 10})
	}
}

// roundGap is the first of 1, 2, 5, 10, 20 and so on that is wide enough.
func roundGap(least money.Minor) money.Minor {
	for power := money.Minor(1); ; power *= 10 {
		for _, factor := range []money.Minor{1, 2, 5} {
			if factor*power >= least {
				return factor * power
			}
		}
	}
}

// paces are the gaps that dates can have. Those of months follow the calendar.
var paces = []struct {
	gap    time.Duration
	months int
	layout string
}{
	{2 * time.Minute, 0, "15:04"}, {10 * time.Minute, 0, "15:04"}, {30 * time.Minute, 0, "15:04"}, {time.Hour, 0, "15:04"},
	{3 * time.Hour, 0, "15:04"}, {12 * time.Hour, 0, "Mon 15:04"}, {day, 0, "2 Jan"}, {2 * day, 0, "2 Jan"}, {7 * day, 0, "2 Jan"}, {14 * day, 0, "2 Jan"},
	{30 * day, 1, "Jan"}, {61 * day, 2, "Jan 2006"}, {183 * day, 6, "Jan 2006"}, {365 * day, 12, "2006"}, {5 * 365 * day, 60, "2006"},
}

func (p *Plot) dates() (dates []Date) {
	pace := paces[0]
	for _, pace = range paces {
		if p.To.Sub(p.From) <= dateGaps*pace.gap {
			break
		}
	}
	at, next := p.From.UTC().Truncate(pace.gap), func(at time.Time) time.Time { return at.Add(pace.gap) }
	if pace.months > 0 {
		at, next = time.Date(p.From.Year(), 1, 1, 0, 0, 0, 0, time.UTC), func(at time.Time) time.Time { return at.AddDate(0, pace.months, 0) }
	}
	for ; at.Before(p.To); at = next(at) {
		// A label at the very edge would be cut off.
		if x := math.Round(p.x(at)) / 10; x > 2 && x < 97 {
			dates = append(dates, Date{X: x, Text: at.Format(pace.layout)})
		}
	}
	return dates
}
