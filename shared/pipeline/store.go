package pipeline

import (
	"context"

	"lowtide/shared/change"
	"lowtide/shared/listing"
	"lowtide/shared/match/grouping"
	"lowtide/shared/offer"
	"lowtide/shared/retailer"
	"lowtide/shared/upload"
)

// Store is the source of truth.
type Store interface {
	RetailersByID(ctx context.Context, ids []string) (map[string]retailer.Retailer, error)
	// InBatch commits what work does, and runs it afresh if another writer got to a listing first.
	InBatch(ctx context.Context, work func(Tx) error) error
}

// Tx is one batch's transaction. Each method is a fixed number of statements, whatever the batch's size.
type Tx interface {
	grouping.Store

	ListingsBySKU(ctx context.Context, keys []SKUKey) ([]listing.Edit, error)
	// ListingsByPage returns the listings on those pages. Of a page that very many share, it may return only
	// a few: the one with no SKU, two that are still listed, and two in any state.
	ListingsByPage(ctx context.Context, keys []PageKey) ([]listing.Edit, error)
	ListingsOfProducts(ctx context.Context, products []int64) ([]listing.Edit, error)
	// LockFounding lets one transaction at a time create listings and products.
	LockFounding(ctx context.Context) error
	NewListingIDs(ctx context.Context, count int) ([]int64, error)
	// SaveListings writes listings that were read in this transaction, and creates the others.
	SaveListings(ctx context.Context, edits []*listing.Edit) error

	LockUploads(ctx context.Context, ids []int64) (map[int64]*upload.Progress, error)
	SaveUploads(ctx context.Context, uploads map[int64]*upload.Progress) error

	// AppendChanges gives each entry its ID.
	AppendChanges(ctx context.Context, entries []change.Entry) error
}

// SKUKey finds a listing by its retailer's own name for it.
type SKUKey struct{ Retailer, SKU string }

// PageKey finds the listings on one of a retailer's pages.
type PageKey struct {
	Retailer string
	Page     offer.Page
}
