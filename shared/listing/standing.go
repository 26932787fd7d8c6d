package listing

import (
	"encoding/binary"
	"time"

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
	// Rejected are the prices that an operator turned down, each with when it was last sent.
	Rejected Trail
}

// begin notes a new price.
func (s *Standing) begin(at time.Time, version int32) {
	s.Since, s.FirstVersion = at, version
	if s.Run > 0 {
		s.Run = (s.Run + 1) % medianSpans
	}
}

// Pack returns the standing in a few bytes, since it is part of every price update.
func (s *Standing) Pack() []byte {
	packed := make([]byte, 0, 16+len(s.Rejected))
	for _, value := range []int64{s.Since.UnixMilli(), int64(s.FirstVersion), int64(s.Run), int64(s.PricedBy.Trust()), int64(s.FreshFor / time.Second)} {
		packed = binary.AppendVarint(packed, value)
	}
	return append(packed, s.Rejected...)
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
	s.Rejected = append(s.Rejected, packed...)
	return s
}
