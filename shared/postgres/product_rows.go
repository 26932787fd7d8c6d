package postgres

import (
	"context"
	"slices"
)

const productColumns = `title, brand, category, image_url`

// describeProducts brings the rows of the products that edits joined, left or redescribed up to
// date. Each column comes from the founding listing, or else from the oldest that has a value.
func (tx *Tx) describeProducts(ctx context.Context, fresh, altered []edit) error {
	ids := column(fresh, func(e edit) int64 { return e.ProductID })
	for _, e := range slices.Concat(fresh, altered) {
		if e.Details != nil || len(e.Left) > 0 {
			ids = append(append(ids, e.ProductID), e.Left...)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	slices.Sort(ids)
	first := func(name string) string {
		return `coalesce((array_agg(` + name + `) FILTER (WHERE ` + name + ` <> ''))[1], '') AS ` + name
	}
	_, err := tx.Exec(ctx, `
		WITH described AS (
			SELECT p.id, d.* FROM unnest($1::bigint[]) AS p(id), LATERAL (
				SELECT count(*) AS listings, `+first("title")+`, `+first("brand")+`, `+first("category")+`, `+first("image_url")+`
				FROM (SELECT d.* FROM listings l JOIN listing_details d ON d.listing_id = l.id
					WHERE l.product_id = p.id ORDER BY l.id <> p.id, l.id) members) d),
		emptied AS (DELETE FROM products WHERE id = ANY(ARRAY(SELECT id FROM described WHERE listings = 0)))
		INSERT INTO products AS p (id, `+productColumns+`, crowded)
		SELECT id, `+productColumns+`, listings > 3 FROM described WHERE listings > 0
		ON CONFLICT (id) DO UPDATE SET (`+productColumns+`, crowded) = (`+qualified("excluded", productColumns)+`, p.crowded OR excluded.crowded)
		WHERE (`+qualified("p", productColumns)+`) <> (`+qualified("excluded", productColumns)+`) OR excluded.crowded > p.crowded`,
		slices.Compact(ids))
	return err
}
