package upload

import (
	"context"
	"fmt"
	"slices"
	"time"

	"lowtide/shared/offer"
)

// maxDelistedPercent is how much of a feed's catalogue one upload may delist without the operator.
const maxDelistedPercent = 30

// Ledger is a retailer's record of what each of its feeds supplies.
type Ledger interface {
	// Supplies returns the uploads that have a roll, oldest first.
	Supplies(ctx context.Context) ([]Supply, error)
	// Rolls visits the parts of some uploads' rolls: what they named and, if asked, what they still owe.
	Rolls(ctx context.Context, uploads []int64, withOwed bool, visit func(Roll)) error
	// Listings visits the retailer's listings that are not delisted.
	Listings(ctx context.Context, visit func(id int64, sku string, page offer.Page)) error
	// Settle takes an upload from Applying to Delisting, unless another run has.
	Settle(ctx context.Context, id int64, settlement Settlement) error
}

// Supply is an upload of a full feed.
type Supply struct {
	ID            int64
	Feed          string
	At            time.Time
	State         State
	Full          bool
	Rows, Unnamed int64
}

// Settlement is the result of comparing a feed's newest full upload with earlier ones.
type Settlement struct {
	// Replaced are those earlier ones. Their rolls, and their waits for the operator, are over.
	Replaced []int64
	// Missing is nil if there is nothing to delist.
	Missing  *Missing
	Listings []int64
	// Owed marks the Listings, so that the next upload takes over any that this one does not delist.
	Owed Roll
}

// settle works out what an upload whose rows are all accounted for leaves to be delisted.
func settle(ctx context.Context, ledger Ledger, id int64) error {
	supplies, err := ledger.Supplies(ctx)
	if err != nil {
		return err
	}
	var settlement Settlement
	if c := choose(supplies, id); len(c.earlier) > 0 {
		if settlement, err = c.run(ctx, ledger); err != nil {
			return err
		}
	}
	return ledger.Settle(ctx, id, settlement)
}

// comparison delists what the earlier uploads named and none of the current ones does.
type comparison struct {
	newest           Supply
	earlier, current []int64
	earlierRows      int64
}

// choose compares an upload with those before it or, if it has been overtaken, with the one that
// overtook it. So the listings end the same in whichever order uploads finish.
func choose(supplies []Supply, id int64) (c comparison) {
	at := slices.IndexFunc(supplies, func(s Supply) bool { return s.ID == id })
	if at < 0 || supplies[at].State != Applying {
		return c
	}
	own := supplies[at]
	settled := func(s Supply) bool { return s.Feed == own.Feed && s.State != Reading && s.State != Applying }
	for _, s := range supplies[at:] {
		if s.Full && (s.ID == id || settled(s) && s.State != Refused) {
			c.newest = s
		}
	}
	for _, s := range supplies {
		switch {
		case s.ID == c.newest.ID, s.Feed != own.Feed && c.newest.At.Sub(s.At) < offer.DefaultFreshFor:
			c.current = append(c.current, s.ID)
		case s.At.Before(c.newest.At) && (s.ID == id || c.newest.ID == id && settled(s)):
			c.earlier, c.earlierRows = append(c.earlier, s.ID), c.earlierRows+s.Rows
		}
	}
	return c
}

// suspect is a listing with the marks that a row could name it by.
type suspect struct {
	id        int64
	sku, page uint64
}

func (c comparison) run(ctx context.Context, ledger Ledger) (Settlement, error) {
	settlement := Settlement{Replaced: c.earlier}
	suspects, catalogue, err := c.suspects(ctx, ledger)
	if err != nil || len(suspects) == 0 {
		return settlement, err
	}
	// A listing that was named by SKU may now be named by its link, or the other way round.
	marks := make([]uint64, 0, 2*len(suspects))
	for _, s := range suspects {
		marks = append(marks, s.sku, s.page)
	}
	names := newChecklist(marks)
	if err := ledger.Rolls(ctx, c.current, false, names.tick); err != nil {
		return settlement, err
	}
	for _, s := range suspects {
		_, skuAbsent := names.find(s.sku)
		if _, pageAbsent := names.find(s.page); skuAbsent && pageAbsent {
			settlement.Listings = append(settlement.Listings, s.id)
			settlement.Owed.put(s.sku)
		}
	}
	if count := int64(len(settlement.Listings)); count > 0 {
		settlement.Missing = &Missing{Listings: count, Of: catalogue, At: c.newest.At.UTC(), Doubt: c.doubt(count, catalogue)}
	}
	return settlement, nil
}

// suspects returns the listings whose marks are gone, and how many listings the feed had.
// When no mark is gone, as on most days, it reads no listing.
func (c comparison) suspects(ctx context.Context, ledger Ledger) (suspects []suspect, catalogue int64, err error) {
	marks := make([]uint64, 0, c.earlierRows)
	if err := ledger.Rolls(ctx, c.earlier, true, func(roll Roll) { marks = slices.AppendSeq(marks, roll.marks()) }); err != nil {
		return nil, 0, err
	}
	supplied := newChecklist(marks)
	if err := ledger.Rolls(ctx, c.current, false, supplied.tick); err != nil || supplied.open == 0 {
		return nil, 0, err
	}
	err = ledger.Listings(ctx, func(id int64, sku string, page offer.Page) {
		s := suspect{id: id, sku: skuMark(sku), page: pageMark(page)}
		if sku == "" {
			s.sku = s.page
		}
		listed, gone := supplied.find(s.sku)
		if !listed {
			listed, gone = supplied.find(s.page)
		}
		if listed {
			catalogue++
		}
		if gone {
			suspects = append(suspects, s)
		}
	})
	return suspects, catalogue, err
}

func (c comparison) doubt(missing, catalogue int64) string {
	switch {
	case 100*missing > maxDelistedPercent*catalogue:
		return fmt.Sprintf("that is more than %d%% of them", maxDelistedPercent)
	case c.newest.Unnamed > 0:
		return "a rejected row has no readable SKU or link, and may be one of them"
	}
	return ""
}
