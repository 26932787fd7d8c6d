package listing

import (
	"encoding/binary"
	"iter"
	"slices"
	"time"

	"lowtide/shared/money"
)

const (
	// maxSpans keeps a listing's row small however often its price moves.
	maxSpans = 32
	// medianSpans is how many of the latest prices make the rolling median.
	medianSpans = 9
)

// Span is a price that a listing had, and when it ended.
type Span struct {
	Price money.Minor
	Until time.Time
	// Lapse is how long the listing was then stale, before its next price.
	Lapse time.Duration
}

// Trail is a listing's earlier prices in its current currency, oldest first, as varints: the price,
// its end in Unix seconds, and the lapse in seconds. It always holds the latest ones and the lowest since any time.
type Trail []byte

// All yields the spans, oldest first.
func (t Trail) All() iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for rest := t; len(rest) > 0; {
			price, n := binary.Uvarint(rest)
			until, m := binary.Uvarint(rest[n:])
			lapse, k := binary.Uvarint(rest[n+m:])
			rest = rest[n+m+k:]
			if !yield(Span{Price: money.Minor(price), Until: time.Unix(int64(until), 0), Lapse: time.Duration(lapse) * time.Second}) {
				return
			}
		}
	}
}

// With returns the trail with one more span.
func (t Trail) With(next Span) Trail {
	// No span is shorter than this, so a short trail has room without being counted.
	const leastBytes = 3
	if len(t) < maxSpans*leastBytes {
		return append(make(Trail, 0, len(t)+12), t...).plus(next)
	}
	spans := append(slices.AppendSeq(make([]Span, 0, maxSpans+1), t.All()), next)
	if len(spans) > maxSpans {
		spans = thinned(spans)
	}
	return TrailOf(spans)
}

func (t Trail) plus(span Span) Trail {
	for _, number := range [...]int64{int64(span.Price), span.Until.Unix(), int64(span.Lapse / time.Second)} {
		t = binary.AppendUvarint(t, uint64(number))
	}
	return t
}

// TrailOf packs spans, oldest first.
func TrailOf(spans []Span) Trail {
	packed := make(Trail, 0, 9*len(spans))
	for _, span := range spans {
		packed = packed.plus(span)
	}
	return packed
}

// thinned drops the old span that says least: a price that came back, else one that a later price undercut.
func thinned(spans []Span) []Span {
	old := spans[:len(spans)-medianSpans]
	undercut := -1
	for i, span := range old {
		for _, next := range spans[i+1:] {
			if next.Price == span.Price {
				return slices.Delete(spans, i, i+1)
			}
			if undercut < 0 && next.Price < span.Price {
				undercut = i
			}
		}
	}
	if undercut >= 0 {
		return slices.Delete(spans, undercut, undercut+1)
	}
	// Prices only rose. Stretching the lowest over the next can understate a low, never overstate one.
	spans[0].Until, spans[0].Lapse = spans[1].Until, spans[1].Lapse
	return slices.Delete(spans, 1, 2)
}
