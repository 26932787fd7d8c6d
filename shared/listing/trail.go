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
}

// Trail is a listing's earlier prices in its current currency, oldest first, as pairs of varints:
// the price and its end in Unix seconds. It always holds the latest ones and the lowest since any time.
type Trail []byte

// All yields the spans, oldest first.
func (t Trail) All() iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for rest := t; len(rest) > 0; {
			price, n := binary.Uvarint(rest)
			until, m := binary.Uvarint(rest[n:])
			rest = rest[n+m:]
			if !yield(Span{Price: money.Minor(price), Until: time.Unix(int64(until), 0)}) {
				return
			}
		}
	}
}

// With returns the trail with one more span.
func (t Trail) With(next Span) Trail {
	// No span is shorter than this, so a short trail has room without being counted.
	const leastBytes = 2
	if len(t) < maxSpans*leastBytes {
		return append(make(Trail, 0, len(t)+10), t...).plus(next)
	}
	spans := append(slices.AppendSeq(make([]Span, 0, maxSpans+1), t.All()), next)
	if len(spans) > maxSpans {
		spans = thinned(spans)
	}
	return TrailOf(spans)
}

func (t Trail) plus(span Span) Trail {
	return binary.AppendUvarint(binary.AppendUvarint(t, uint64(span.Price)), uint64(span.Until.Unix()))
}

// TrailOf packs spans, oldest first.
func TrailOf(spans []Span) Trail {
	packed := make(Trail, 0, 8*len(spans))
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
	spans[0].Until = spans[1].Until
	return slices.Delete(spans, 1, 2)
}
