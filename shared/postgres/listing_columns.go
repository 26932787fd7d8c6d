package postgres

import (
	"bytes"
	"time"

	"lowtide/shared/listing"
)

// stored is a listing as a row holds it.
type stored = *listing.Listing

// listingColumn is how one column is written, for a batch at a time.
type listingColumn struct {
	name, kind string
	array      func([]edit) any
	same       func(a, b stored) bool
}

func columnOf[Value comparable](name, kind string, pick func(stored) Value) listingColumn {
	return listingColumn{
		name: name, kind: kind,
		array: func(edits []edit) any { return column(edits, func(e edit) Value { return pick(&e.Listing) }) },
		same:  func(a, b stored) bool { return pick(a) == pick(b) },
	}
}

func bytesColumn(name string, pick func(stored) []byte) listingColumn {
	return listingColumn{
		name: name, kind: "bytea",
		array: func(edits []edit) any { return column(edits, func(e edit) []byte { return pick(&e.Listing) }) },
		same:  func(a, b stored) bool { return bytes.Equal(pick(a), pick(b)) },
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
	bytesColumn("trail", func(l stored) []byte { return l.Trail }),
	bytesColumn("standing", func(l stored) []byte { return l.Standing.Pack() }),
}
