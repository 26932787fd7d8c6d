package listing

import (
	"slices"
	"time"

	"lowtide/shared/change"
)

// Approve is an operator's word that a held price was right. If a newer one has replaced it, it goes
// into history alone, under a version that no other change of the listing can have.
func (e *Edit) Approve(claim *Hold, review int32) {
	e.Standing.Rejected, e.Altered = e.rejectedBut(claim), true
	if e.Hold != nil && e.Hold.isFor(claim) {
		claim = e.Hold
	} else if e.Hold != nil || claim.SeenAt.Before(e.SeenAt) {
		e.Changes = append(e.Changes, change.Change{Kind: change.Amended, Version: -review, Terms: claim.Terms, ObservedAt: claim.Since, NoHistory: claim.NoHistory})
		return
	}
	e.release(claim)
}

// Refuse is an operator's word that a price was wrong. It is withdrawn if it is showing, and ignored
// if it is sent again.
func (e *Edit) Refuse(claim *Hold, now time.Time) {
	if e.Standing.RejectedIn != claim.Currency {
		e.Standing.Rejected, e.Standing.RejectedIn = nil, claim.Currency
	}
	e.Forgetful = claim.NoHistory
	e.Standing.Rejected, e.Altered = e.rejectedBut(claim).With(Span{Price: claim.Price.Minor, Until: later(now, claim.SeenAt)}), true
	if e.Hold != nil && e.Hold.isFor(claim) {
		e.heedSoldOut(e.Hold)
		e.Hold, e.Closed = nil, new(e.Terms)
	}
	if e.Shows(claim) {
		e.withdraw(now)
	}
}

// Shows reports whether a claim's price is the current one.
func (l *Listing) Shows(claim *Hold) bool {
	return l.Currency == claim.Currency && l.Price == claim.Price
}

func (h *Hold) isFor(claim *Hold) bool { return h.Currency == claim.Currency && h.Price == claim.Price }

func (e *Edit) rejectedBut(claim *Hold) Trail {
	return TrailOf(slices.DeleteFunc(slices.Collect(e.Standing.Rejected.All()), func(s Span) bool {
		return s.Price == claim.Price.Minor && claim.Currency == e.Standing.RejectedIn
	}))
}
