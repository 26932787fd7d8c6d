package listing

import (
	"encoding/binary"
	"slices"
	"time"

	"lowtide/shared/money"
	"lowtide/shared/offer"
)

// Standing is what is known of how the current price came to be, beyond the trail.
type Standing struct {
	// Since and FirstVersion are when the price was first seen, and the version that it began with.
	Since        time.Time
	FirstVersion int32
	// PricedBy first saw the price. FreshFor is how long the listing's own source vouches for what it states.
	PricedBy offer.Source
	FreshFor time.Duration
	// Run counts the prices from the last large move that was let through, that one included; it is 0
	// if that is long past. The rolling median starts there, or a proven new level would stay in doubt.
	Run int32
	// NoHistory is what the source of the current price demands, for those who change it without an observation.
	NoHistory bool
	// Rejected are the prices that an operator turned down, each with when. All are in one currency.
	Rejected   Trail
	RejectedIn money.Currency
}

// begin notes a new price.
func (s *Standing) begin(at time.Time, version int32) {
	s.Since, s.FirstVersion = at, version
	if s.Run > 0 {
		s.Run = (s.Run + 1) % medianSpans
	}
}

// Equal reports whether two standings say the same.
func (s *Standing) Equal(other *Standing) bool {
	return s.Since.Equal(other.Since) && s.FirstVersion == other.FirstVersion && s.PricedBy == other.PricedBy && s.FreshFor == other.FreshFor &&
		s.Run == other.Run && s.NoHistory == other.NoHistory && s.RejectedIn == other.RejectedIn && slices.Equal(s.Rejected, other.Rejected)
}

// Pack returns the standing in a few bytes, since it is part of every price update.
func (s *Standing) Pack() []byte {
	packed := make([]byte, 0, 16+len(s.Rejected))
	var noHistory int64
	if s.NoHistory {
		noHistory = 1
	}
	for _, value := range []int64{s.Since.UnixMilli(), int64(s.FirstVersion), int64(s.Run), int64(s.PricedBy.Trust()), int64(s.FreshFor / time.Second), noHistory} {
		packed = binary.AppendVarint(packed, value)
	}
	return append(append(packed, s.RejectedIn...), s.Rejected...)
}

// UnpackStanding reads what Pack wrote.
func UnpackStanding(packed []byte) Standing {
	next := func() int64 {
		value, length := binary.Varint(packed)
		packed = packed[length:]
		return value
	}
	s := Standing{Since: time.UnixMilli(next()), FirstVersion: int32(next()), Run: int32(next())}
	s.PricedBy, s.FreshFor = offer.ByTrust[next()], time.Duration(next())*time.Second
	if s.NoHistory = next() == 1; len(packed) > 0 {
		const code = len("USD")
		s.RejectedIn, s.Rejected = money.Currency(packed[:code]), slices.Clone(packed[code:])
	}
	return s
}
