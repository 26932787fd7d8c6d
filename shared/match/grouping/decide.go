package grouping

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"lowtide/shared/listing"
	"lowtide/shared/problem"
)

// Action is what an operator does.
type Action string

// The actions. Accept merges, and Reject only pins the two listings where they are.
const (
	Accept Action = "accept"
	Reject Action = "reject"
	Move   Action = "move"
	Merge  Action = "merge"
	Split  Action = "split"
)

// Order is an action with what it applies to. A product is named by any listing in it, which its
// ID, present or old, is.
type Order struct {
	Action Action
	// Subject is the listing to move, or the product to merge, split or keep apart.
	Subject int64
	// Target is the product to join or stay out of.
	Target int64
	// Listings are those to split off.
	Listings []int64
}

// Step is where a listing was before a decision.
type Step struct {
	ListingID int64 `json:"listing_id"`
	ProductID int64 `json:"product_id"`
	Placement
}

// Record is what a decision did: enough to undo it, and to learn from.
type Record struct {
	Summary string
	// ProductID is where the subject ended up.
	ProductID int64
	Before    []Step
	// Pair is two listings that the operator called the same product, or not.
	Pair [2]Snapshot
	Same bool
}

// Decide carries out an order, and pins the listings that it moves and the founders of their
// products: matching never moves those again.
func Decide(ctx context.Context, store Store, id int64, order Order) ([]*listing.Edit, Record, error) {
	w := newWorkspace(store)
	named := slices.Concat([]int64{order.Subject}, order.Listings)
	if order.Action != Split {
		named = append(named, order.Target)
	}
	involved, err := w.open(ctx, named)
	if err != nil {
		return nil, Record{}, err
	}
	was := maps.Clone(w.productOf)
	record, err := w.obey(ctx, order)
	if err != nil {
		return nil, record, err
	}
	for _, listingID := range involved {
		if w.moved[listingID] != 0 || was[listingID] == listingID || slices.Contains(named, listingID) {
			m := w.members[listingID]
			record.Before = append(record.Before, Step{ListingID: listingID, ProductID: was[listingID], Placement: m.Placement})
			w.place(m, Placement{Confidence: 1, Reason: "an operator " + record.Summary, DecisionID: id})
		}
	}
	edits, err := w.close(ctx, involved)
	return edits, record, err
}

// open loads the whole products of some listings, and returns all that is in them.
func (w *workspace) open(ctx context.Context, named []int64) (involved []int64, err error) {
	if err := w.store.LockFounding(ctx); err != nil {
		return nil, err
	}
	if err := w.loadMembers(ctx, named); err != nil {
		return nil, err
	}
	var products []int64
	for _, id := range named {
		if w.members[id] == nil {
			return nil, problem.NotFound.Errorf("there is no listing or product %d", id)
		}
		products = append(products, w.productOf[id])
	}
	for _, product := range distinct(products) {
		roster, err := w.wholeRoster(ctx, product)
		if err != nil {
			return nil, err
		}
		involved = append(involved, roster...)
	}
	return involved, w.loadMembers(ctx, involved)
}

// close files the listings again, since those that stood for a product under a key may have left it.
func (w *workspace) close(ctx context.Context, involved []int64) ([]*listing.Edit, error) {
	if err := w.refile(ctx, involved); err != nil {
		return nil, err
	}
	return w.finish(ctx, nil)
}

func (w *workspace) obey(ctx context.Context, order Order) (record Record, err error) {
	if order.Action == Split {
		return w.split(ctx, w.productOf[order.Subject], distinct(order.Listings))
	}
	from, to := w.productOf[order.Subject], w.productOf[order.Target]
	if from == to {
		return record, problem.Conflict.Errorf("%d is already part of product %d", order.Subject, to)
	}
	switch order.Action {
	case Reject:
		record.Summary = fmt.Sprintf("kept product %d apart from product %d", from, to)
	case Move:
		record.Summary, err = fmt.Sprintf("moved listing %d from product %d to product %d", order.Subject, from, to), w.relocate(ctx, order.Subject, to)
	default:
		record.Summary, err = fmt.Sprintf("merged product %d into product %d", from, to), w.merge(ctx, from, to)
	}
	record.ProductID, record.Same = w.productOf[order.Subject], order.Action != Reject
	record.Pair = [2]Snapshot{w.members[order.Subject].snapshot(), w.members[order.Target].snapshot()}
	return record, err
}

func (w *workspace) split(ctx context.Context, product int64, ids []int64) (record Record, err error) {
	if i := slices.IndexFunc(ids, func(id int64) bool { return w.productOf[id] != product }); i >= 0 {
		return record, problem.Invalid.Errorf("listing %d is in product %d, not %d", ids[i], w.productOf[ids[i]], product)
	}
	others := slices.DeleteFunc(listingIDs(w.rosters[product]), func(id int64) bool { return slices.Contains(ids, id) })
	if len(ids) == 0 || len(others) == 0 {
		return record, problem.Invalid.Errorf("name some of product %d's listings to split off, but not all", product)
	}
	err = w.separate(ctx, ids)
	return Record{
		Summary:   fmt.Sprintf("split product %d into products %d and %d", product, w.productOf[others[0]], w.productOf[ids[0]]),
		ProductID: w.productOf[ids[0]], Pair: [2]Snapshot{w.members[ids[0]].snapshot(), w.members[others[0]].snapshot()},
	}, err
}

// Undo puts listings back where a decision found them. Those that have joined a product since stay
// with its founder.
func Undo(ctx context.Context, store Store, id int64, before []Step) ([]*listing.Edit, error) {
	w := newWorkspace(store)
	was := map[int64]int64{}
	for _, step := range before {
		was[step.ListingID] = step.ProductID
	}
	involved, err := w.open(ctx, slices.Sorted(maps.Keys(was)))
	if err != nil {
		return nil, err
	}
	for _, step := range before {
		m := w.members[step.ListingID]
		if m.DecisionID != id {
			return nil, problem.Conflict.Errorf("decision %d has since placed listing %d; undo that first", m.DecisionID, m.ID)
		}
		w.place(m, step.Placement)
	}
	routes := map[[2]int64][]int64{}
	for _, listingID := range involved {
		now := w.productOf[listingID]
		route := [2]int64{now, cmp.Or(was[listingID], was[now])}
		routes[route] = append(routes[route], listingID)
	}
	for route, ids := range routes {
		w.transfer(ids, route[1])
	}
	return w.close(ctx, involved)
}
