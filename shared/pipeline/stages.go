package pipeline

import (
	"cmp"
	"slices"
	"strings"
)

// leastToHalve is the size from which a batch is worth more than one transaction.
const leastToHalve = 2000

// stage is some transactions' events. They have no listing in common, and are applied at once.
type stage [][]*event

// stages cuts a large batch in halves, so that PostgreSQL can work on one while the function works on the
// other. Each retailer's last event comes after both: once that shows, so does all that it sent before.
func stages(events []*event) []stage {
	if len(events) < leastToHalve || !separable(events) {
		return []stage{{events}}
	}
	last := map[string]*event{}
	for _, e := range events {
		if e.fault == nil {
			last[e.Retailer] = e
		}
	}
	var lower, upper, closing []*event
	middle := median(events)
	for _, e := range events {
		switch {
		case e == last[e.Retailer]:
			closing = append(closing, e)
		case byListing(e, middle) < 0:
			lower = append(lower, e)
		default:
			upper = append(upper, e)
		}
	}
	return []stage{{lower, upper}, {closing}}
}

// median is about the middle event in the order of listings. A cut there, unlike one by hash, keeps neighbouring rows together.
func median(events []*event) *event {
	sample := make([]*event, 101)
	for i := range sample {
		sample[i] = events[i*len(events)/len(sample)]
	}
	slices.SortFunc(sample, byListing)
	return sample[len(sample)/2]
}

// separable reports whether the events name their listings in one way. A SKU and a page can name the
// same one, and the rows of an upload would only wait for each other's count.
func separable(events []*event) bool {
	var bySKU, byPage bool
	for _, e := range events {
		if e.Upload.ID != 0 {
			return false
		}
		if e.fault == nil {
			bySKU, byPage = bySKU || e.SKU != "", byPage || e.SKU == ""
		}
	}
	return !bySKU || !byPage
}

func byListing(a, b *event) int {
	if a.Retailer != b.Retailer {
		return strings.Compare(a.Retailer, b.Retailer)
	}
	return cmp.Or(strings.Compare(a.SKU, b.SKU), cmp.Compare(a.page, b.page))
}
