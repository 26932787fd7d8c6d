package postgres

import (
	"bytes"
	"slices"
	"time"

	"lowtide/shared/listing"
)

// stored is a listing as a row holds it.
type stored = *listing.Listing

// listingColumn is how one column is written, for a batch at a time.
type listingColumn struct {
	name, kind string
	// array has every edit's value, and first only the first one's.
	array, first func([]edit) any
	same         func(a, b stored) bool
}

// isUniform reports whether a value can be sent once, as a feed's time can. For a few rows that is not worth another statement's plan.
func (c listingColumn) isUniform(edits []edit) bool {
	return len(edits) > 100 && !slices.ContainsFunc(edits, func(e edit) bool { return !c.same(&e.Listing, &edits[0].Listing) })
}

func columnOf[Value comparable](name, kind string, pick func(stored) Value) listingColumn {
	return listingColumn{
		name: name, kind: kind,
		array: func(edits []edit) any { return column(edits, func(e edit) Value { return pick(&e.Listing) }) },
		first: func(edits []edit) any { return pick(&edits[0].Listing) },
		same:  func(a, b stored) bool { return pick(a) == pick(b) },
	}
}

// packedColumn is a bytea, which is compared before it is packed.
func packedColumn(name string, pack func(stored) []byte, same func(a, b stored) bool) listingColumn {
	return listingColumn{
		name: name, kind: "bytea", same: same,
		array: func(edits []edit) any { return column(edits, func(e edit) []byte { return pack(&e.Listing) }) },
		first: func(edits []edit) any { return pack(&edits[0].Listing) },
	}
}

// writtenColumns are all of a listing's.
var writtenColumns = []listingColumn{
	columnOf("id", "bigint", func(l stored) int64 { return l.ID }),
	columnOf("retailer_id", "text", func(l stored) string { return l.Retailer }),
	columnOf("seen_at", "timestamptz", func(l stored) time.Time { return l.SeenAt }),
	columnOf("stale_at", "timestamptz", func(l stored) time.Time { return l.StaleAt }),
	columnOf("stated_at", "timestamptz", func(l stored) time.Time { return l.StatedAt }),
	columnOf("upload_id", "bigint", func(l stored) int64 { return l.Upload }),
	columnOf("product_id", "bigint", func(l stored) int64 { return l.ProductID }),
	columnOf("sku", "text", func(l stored) string { return l.SKU }),
	columnOf("page", "bigint", func(l stored) int64 { return int64(l.Page) }),
	columnOf("currency", "text", func(l stored) string { return string(l.Currency) }),
	columnOf("price", "bigint", func(l stored) amount { return amount(l.Price) }),
	columnOf("shipping", "bigint", func(l stored) amount { return amount(l.Shipping) }),
	columnOf("availability", "text", func(l stored) string { return string(l.Availability) }),
	columnOf("condition", "text", func(l stored) string { return string(l.Condition) }),
	columnOf("version", "integer", func(l stored) int32 { return l.Version }),
	columnOf("source", "text", func(l stored) string { return string(l.Source) }),
	columnOf("hold", "jsonb", func(l stored) *listing.Hold { return l.Hold }),
	columnOf("digest", "bigint", func(l stored) int64 { return l.Digest }),
	columnOf("link_digest", "bigint", func(l stored) int64 { return l.LinkDigest }),
	packedColumn("trail", func(l stored) []byte { return l.Trail }, func(a, b stored) bool { return bytes.Equal(a.Trail, b.Trail) }),
	packedColumn("standing", func(l stored) []byte { return l.Standing.Pack() }, func(a, b stored) bool { return a.Standing.Equal(&b.Standing) }),
}
