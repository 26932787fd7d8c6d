package postgres

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"lowtide/shared/listing"
)

// edit is short for what every column below is picked from.
type edit = *listing.Edit

// NewListingIDs implements pipeline.Tx.
func (tx *Tx) NewListingIDs(ctx context.Context, count int) ([]int64, error) {
	if count == 0 {
		return nil, nil
	}
	return collect(ctx, tx, pgx.RowTo[int64], `SELECT next_ids('listings_id_seq', $1)`, count)
}

// SaveListings implements pipeline.Tx.
func (tx *Tx) SaveListings(ctx context.Context, edits []*listing.Edit) error {
	var fresh, altered, confirmed []edit
	for _, e := range edits {
		switch _, stored := tx.read[e.ID]; {
		case !stored:
			fresh = append(fresh, e)
		case e.Altered:
			altered = append(altered, e)
		case e.Confirmed:
			confirmed = append(confirmed, e)
		}
	}
	if err := tx.insertListings(ctx, fresh); err != nil {
		return err
	}
	if err := tx.updateListings(ctx, altered); err != nil {
		return err
	}
	if err := tx.updateListings(ctx, confirmed); err != nil {
		return err
	}
	if err := tx.saveReviews(ctx, edits); err != nil {
		return err
	}
	if err := tx.updateDetails(ctx, altered); err != nil {
		return err
	}
	return tx.describeProducts(ctx, fresh, altered)
}

// rowsOf returns a SELECT of the edits' columns, after any that it is given, and all its parameters.
// Unlike FROM unnest(…), it does not store each array before the first row.
func rowsOf(edits []edit, columns []listingColumn, selected []string, args []any) (string, []any) {
	for _, c := range columns {
		form, values := "unnest($%d::%s[]) AS %s", c.array
		if c.isUniform(edits) {
			form, values = "$%d::%s AS %s", c.first
		}
		args = append(args, values(edits))
		selected = append(selected, fmt.Sprintf(form, len(args), c.kind, c.name))
	}
	return "SELECT " + strings.Join(selected, ", "), args
}

func namesOf(columns []listingColumn) string {
	return strings.Join(column(columns, func(c listingColumn) string { return c.name }), ", ")
}

func (tx *Tx) insertListings(ctx context.Context, edits []edit) error {
	if len(edits) == 0 {
		return nil
	}
	rows, args := rowsOf(edits, writtenColumns, nil, nil)
	if _, err := tx.Exec(ctx, `INSERT INTO listings (`+namesOf(writtenColumns)+`) `+rows, args...); err != nil {
		return err
	}
	return tx.insertDetails(ctx, edits)
}

// updateListings writes the very rows that this transaction read, or fails with errOvertaken. It
// sends only the columns that some edit changed, which for most batches is a third of them.
func (tx *Tx) updateListings(ctx context.Context, edits []edit) error {
	if len(edits) == 0 {
		return nil
	}
	// In the order of the table, neighbours find their page at hand, and two batches seldom deadlock.
	pairs := column(edits, func(e edit) rewrite { row := tx.read[e.ID]; return rewrite{row.place(), row, e} })
	slices.SortFunc(pairs, func(a, b rewrite) int { return cmp.Compare(a.place, b.place) })
	edits, changed := column(pairs, func(p rewrite) edit { return p.edit }), changedColumns(pairs)
	rows, args := rowsOf(edits, changed, []string{"unnest($1::tid[]) AS address", "unnest($2::xid[]) AS writer"}, []any{
		column(pairs, func(p rewrite) pgtype.TID { return p.row.address }),
		column(pairs, func(p rewrite) uint32 { return p.row.writer }),
	})
	// One scan of all the addresses costs far less than a nested loop, which starts a scan for each.
	return tx.sendPlanned(ctx, "hashjoin", "nestloop", func(batch *pgx.Batch) {
		batch.Queue(`
			UPDATE listings l SET (`+namesOf(changed)+`) = ROW(`+qualified("u", namesOf(changed))+`)
			FROM (`+rows+`) u WHERE l.ctid = ANY($1) AND l.ctid = u.address AND l.xmin = u.writer`, args...).Exec(func(tag pgconn.CommandTag) error {
			if tag.RowsAffected() != int64(len(edits)) {
				return errOvertaken
			}
			return nil
		})
	})
}

type rewrite struct {
	place uint64
	row   *readRow
	edit  edit
}

// changedColumns always has the version, so that there is something to write.
func changedColumns(pairs []rewrite) (changed []listingColumn) {
	differs := column(writtenColumns, func(c listingColumn) bool { return c.name == "version" })
	for _, p := range pairs {
		for i := range differs {
			differs[i] = differs[i] || !writtenColumns[i].same(&p.row.Listing, &p.edit.Listing)
		}
	}
	for i, c := range writtenColumns {
		if differs[i] {
			changed = append(changed, c)
		}
	}
	return changed
}

func qualified(table, columns string) string {
	return table + "." + strings.ReplaceAll(columns, ", ", ", "+table+".")
}
