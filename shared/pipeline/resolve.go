package pipeline

import (
	"context"

	"lowtide/shared/listing"
	"lowtide/shared/match/grouping"
)

// Catalogue is the part of a transaction that gives listings their products.
type Catalogue = grouping.Store

func resolve(ctx context.Context, catalogue Catalogue, edits []*listing.Edit) ([]*listing.Edit, error) {
	return grouping.Resolve(ctx, catalogue, edits)
}
