package postgres

import (
	"cmp"
	"context"
	"slices"

	"lowtide/shared/offer"
)

// These stay in step with detailArrays and detailTargets.
const (
	detailColumns = `title, description, brand, gtin, mpn, category, image_url, attributes`
	detailParams  = `$2::text[], $3::text[], $4::text[], $5::text[], $6::text[], $7::text[], $8::text[], $9::jsonb[]`
)

func detailTargets(d *offer.Details) []any {
	return []any{&d.Title, &d.Description, &d.Brand, &d.GTIN, &d.MPN, &d.Category, &d.ImageURL, &d.Attributes}
}

// detailArrays starts with the listings' IDs.
func detailArrays(edits []edit) []any {
	type details = *offer.Details
	none := &offer.Details{}
	all := column(edits, func(e edit) details { return cmp.Or(e.Details, none) })
	return []any{
		column(edits, func(e edit) int64 { return e.ID }),
		column(all, func(d details) string { return d.Title }),
		column(all, func(d details) string { return d.Description }),
		column(all, func(d details) string { return d.Brand }),
		column(all, func(d details) string { return d.GTIN }),
		column(all, func(d details) string { return d.MPN }),
		column(all, func(d details) string { return d.Category }),
		column(all, func(d details) string { return d.ImageURL }),
		column(all, func(d details) map[string]string { return d.Attributes }),
	}
}

func (tx *Tx) insertDetails(ctx context.Context, edits []edit) error {
	_, err := tx.Exec(ctx, `
		INSERT INTO listing_details (listing_id, `+detailColumns+`, url)
		SELECT * FROM unnest($1::bigint[], `+detailParams+`, $10::text[])`,
		append(detailArrays(edits), column(edits, func(e edit) string { return e.URL }))...)
	return err
}

func (tx *Tx) updateDetails(ctx context.Context, edits []edit) error {
	if described := slices.DeleteFunc(slices.Clone(edits), func(e edit) bool { return e.Details == nil }); len(described) > 0 {
		if _, err := tx.Exec(ctx, `
			UPDATE listing_details d SET (`+detailColumns+`) = (`+qualified("u", detailColumns)+`)
			FROM unnest($1::bigint[], `+detailParams+`) AS u(listing_id, `+detailColumns+`)
			WHERE d.listing_id = u.listing_id`, detailArrays(described)...); err != nil {
			return err
		}
	}
	moved := slices.DeleteFunc(slices.Clone(edits), func(e edit) bool { return e.URL == "" })
	if len(moved) == 0 {
		return nil
	}
	_, err := tx.Exec(ctx, `
		UPDATE listing_details d SET url = u.url FROM unnest($1::bigint[], $2::text[]) AS u(listing_id, url)
		WHERE d.listing_id = u.listing_id`,
		column(moved, func(e edit) int64 { return e.ID }), column(moved, func(e edit) string { return e.URL }))
	return err
}
