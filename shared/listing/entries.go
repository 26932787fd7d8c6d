package listing

import "lowtide/shared/change"

// Entries returns what the change log must say of edits that have their IDs.
func Entries(edits []*Edit) []change.Entry {
	changes := make([]change.Change, 0, len(edits))
	products := make([]int64, 0, len(edits))
	for _, e := range edits {
		products = append(append(products, e.ProductID), e.Left...)
		for _, c := range e.Changes {
			c.ListingID, c.ProductID, c.Retailer, c.SKU = e.ID, e.ProductID, e.Retailer, e.SKU
			changes = append(changes, c)
		}
	}
	return change.Entries(changes, products)
}
