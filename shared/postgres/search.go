package postgres

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/money"
	"lowtide/shared/offer"
	"lowtide/shared/search"
)

// orders has each order's key, and the table that indexes it. The key of prices depends on the rates.
var orders = map[search.Order]struct{ table, key string }{
	search.ByRelevance: {`search_products p`, `((p.wordiness << 32) + hashint8(p.product_id))`},
	search.Unsorted:    {`search_products o`, `hashint8(o.product_id)`},
	search.ByDrop:      {`search_offers o`, `(hashint8(o.product_id) - (o.fall << 32))`},
}

// searchSQL gathers a statement's parameters while its text is written.
type searchSQL struct {
	*search.Selection
	args []any
}

func (q *searchSQL) arg(value any, kind string) string {
	q.args = append(q.args, value)
	return "$" + strconv.Itoa(len(q.args)) + "::" + kind
}

// run has the statement planned for these very parameters, since one word is in half of all titles
// and the next in one.
func (q *searchSQL) run(ctx context.Context, db *DB, sql string) ([]search.Position, error) {
	return collect(ctx, db.pool, pgx.RowToStructByPos[search.Position], sql, append([]any{pgx.QueryExecModeExec}, q.args...)...)
}

// beyond compares a key and a product with a position, if there is one.
func (q *searchSQL) beyond(key, operator string, p *search.Position) string {
	if p == nil {
		return "true"
	}
	kind := "bigint"
	if q.Order == search.ByPrice {
		kind = "numeric"
	}
	return fmt.Sprintf("(%s, product_id) %s (%s, %s)", key, operator, q.arg(p.Key, kind), q.arg(p.Product, "bigint"))
}

func (q *searchSQL) hasTerms() string { return "p.terms @@ " + q.arg(string(q.Terms), "tsquery") }

func (q *searchSQL) inCurrency(s search.Scale) string {
	return "o.currency = " + q.arg(string(s.Currency), "text")
}

func (q *searchSQL) priceKey(s search.Scale) string {
	return "o.price * " + q.arg(s.Factor.FloatString(search.KeyDigits), "numeric") + " + " + q.arg(s.Offset.FloatString(0), "numeric")
}

func (q *searchSQL) key() string {
	if q.Order != search.ByPrice {
		return orders[q.Order].key
	}
	cases := column(q.Scales, func(s search.Scale) string { return "WHEN " + q.inCurrency(s) + " THEN " + q.priceKey(s) })
	return "CASE " + strings.Join(cases, " ") + " END"
}

func (q *searchSQL) filters() string {
	conditions := []string{"o.availability <> 'delisted'"}
	if len(q.Availability) > 0 {
		conditions[0] = "o.availability = ANY(" + q.arg(column(q.Availability, func(a offer.Availability) string { return string(a) }), "text[]") + ")"
	}
	if q.Terms != "" {
		conditions = append(conditions, q.hasTerms())
	} else if q.Facets != "" {
		conditions = append(conditions, "o.facets @@ "+q.arg(string(q.Facets), "tsquery"))
	}
	if q.Retailer != "" {
		conditions = append(conditions, "o.retailer_id = "+q.arg(q.Retailer, "text"))
	}
	if len(q.Scales) > 0 {
		ranges := column(q.Scales, func(s search.Scale) string {
			return q.inCurrency(s) + " AND o.price BETWEEN " + q.arg(int64(s.Min), "bigint") + " AND " + q.arg(int64(s.Max), "bigint")
		})
		conditions = append(conditions, "("+strings.Join(ranges, " OR ")+")")
	}
	return strings.Join(conditions, " AND ")
}

// Ahead implements search.Index. Prices are walked in each currency, and merged.
func (db *DB) Ahead(ctx context.Context, s *search.Selection, after *search.Position, count int) (search.Stretch, error) {
	q := &searchSQL{Selection: s}
	if s.Order != search.ByPrice {
		return q.stretch(ctx, db, count, `SELECT `+q.key()+`, product_id FROM `+orders[s.Order].table+` WHERE `+q.beyond(q.key(), ">", after))
	}
	walks := column(s.Scales, func(scale search.Scale) string {
		price, product := scale.After(after)
		return fmt.Sprintf(`(SELECT %s, product_id FROM search_offers o WHERE %s AND (price, product_id) > (%s, %s) AND price <= %s
			ORDER BY price, product_id LIMIT %d)`, q.priceKey(scale), q.inCurrency(scale),
			q.arg(int64(price), "bigint"), q.arg(product, "bigint"), q.arg(int64(scale.Max), "bigint"), count)
	})
	return q.stretch(ctx, db, count, strings.Join(walks, " UNION ALL "))
}

// Sifted implements search.Index.
func (db *DB) Sifted(ctx context.Context, s *search.Selection, after *search.Position, count int) (search.Stretch, error) {
	q := &searchSQL{Selection: s}
	if s.Order == search.ByDrop {
		return q.stretch(ctx, db, count, `SELECT `+q.key()+`, product_id FROM search_offers o WHERE `+q.filters()+` AND `+q.beyond(q.key(), ">", after))
	}
	return q.stretch(ctx, db, count, `
		WITH named AS MATERIALIZED (SELECT `+q.key()+` AS key, product_id FROM search_products p WHERE `+q.hasTerms()+`)
		SELECT * FROM named WHERE `+q.beyond("key", ">", after))
}

func (q *searchSQL) stretch(ctx context.Context, db *DB, count int, entries string) (search.Stretch, error) {
	ahead, err := q.run(ctx, db, fmt.Sprintf(`SELECT e.key::text, product_id FROM (%s) e(key, product_id) ORDER BY e.key, product_id LIMIT %d`, entries, count))
	if len(ahead) == 0 {
		return search.Stretch{}, err
	}
	return search.Stretch{Products: column(ahead, func(p search.Position) int64 { return p.Product }), End: ahead[len(ahead)-1]}, err
}

// Matching implements search.Index.
func (db *DB) Matching(ctx context.Context, s *search.Selection, after *search.Position, within *search.Stretch, limit int) ([]search.Position, error) {
	q := &searchSQL{Selection: s}
	needsProduct := s.Terms != ""
	from := `search_offers o`
	if needsProduct {
		from += ` JOIN search_products p USING (product_id)`
	}
	var end *search.Position
	if within != nil {
		end, from = &within.End, `unnest(`+q.arg(slices.Compact(slices.Sorted(slices.Values(within.Products))), "bigint[]")+`) AS k(id)`
		if needsProduct {
			from += `, LATERAL (SELECT * FROM search_products WHERE product_id = k.id OFFSET 0) p, LATERAL (SELECT * FROM search_offers WHERE product_id = p.product_id OFFSET 0) o`
		} else {
			from += `, LATERAL (SELECT * FROM search_offers WHERE product_id = k.id OFFSET 0) o`
		}
	}
	return q.run(ctx, db, fmt.Sprintf(`
		SELECT m.key::text, product_id FROM (SELECT min(%s) AS key, o.product_id FROM %s WHERE %s GROUP BY o.product_id) m
		WHERE %s AND %s ORDER BY m.key, product_id LIMIT %d`,
		q.key(), from, q.filters(), q.beyond("m.key", ">", after), q.beyond("m.key", "<=", end), limit))
}

// AnyProductHas implements search.Store. Planned for a first row alone, it might scan the table.
func (db *DB) AnyProductHas(ctx context.Context, terms search.Condition) (found bool, err error) {
	err = db.pool.QueryRow(ctx, `
		WITH named AS MATERIALIZED (SELECT FROM search_products WHERE terms @@ $1::tsquery) SELECT EXISTS (SELECT FROM named)`,
		pgx.QueryExecModeExec, string(terms)).Scan(&found)
	return found, err
}

// WordsNear implements search.Store.
func (db *DB) WordsNear(ctx context.Context, words []string) ([]string, error) {
	return collect(ctx, db.pool, pgx.RowTo[string], `
		SELECT word FROM search_words WHERE misspelt && ARRAY(SELECT unnest(with_a_letter_less(w)) FROM unnest($1::text[]) w) ORDER BY word`,
		pgx.QueryExecModeExec, words)
}

// IndexedCurrencies implements search.Store, by hopping along the index of prices.
func (db *DB) IndexedCurrencies(ctx context.Context) ([]money.Currency, error) {
	return collect(ctx, db.pool, pgx.RowTo[money.Currency], `
		WITH RECURSIVE seen(currency) AS (
			SELECT '' COLLATE "C" UNION ALL
			SELECT (SELECT currency FROM search_offers WHERE currency > seen.currency ORDER BY currency LIMIT 1) FROM seen WHERE currency IS NOT NULL)
		SELECT currency FROM seen WHERE currency <> ''`, pgx.QueryExecModeExec)
}

// FallenProducts implements search.Store.
func (db *DB) FallenProducts(ctx context.Context, since time.Time, limit int) ([]int64, error) {
	return collect(ctx, db.pool, pgx.RowTo[int64], `
		SELECT product_id FROM search_offers o WHERE fell_at >= $1::timestamptz AND availability = 'in_stock'
		ORDER BY `+orders[search.ByDrop].key+` LIMIT $2::integer`, pgx.QueryExecModeExec, since, limit)
}
