package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"net/mail"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"lowtide/shared/client"
	"lowtide/shared/money"
	"lowtide/shared/pace"
)

var errHistory = errors.New("history differs from the model")

// verify waits for the end state, with no help from an operator, and sees that it then stays.
func (m *market) verify(ctx context.Context, patience time.Duration) (err error) {
	if err := eventually(ctx, time.Minute, func(ctx context.Context) (err error) { m.wanted, err = m.model(ctx); return err }); err != nil {
		return err
	}
	check := func(ctx context.Context) error {
		return errors.Join(m.checkStores(ctx), m.checkComparisons(ctx), m.checkMail(), m.checkDeadLetters(ctx))
	}
	if err := eventually(ctx, patience, check); err != nil {
		return err
	}
	return errors.Join(pace.Sleep(ctx, 5*time.Second), check(ctx))
}

func (m *market) summary() string {
	return fmt.Sprintf("%d listings, %d rows of history, %d uploads, %d alerts and %d dead letters",
		len(m.wanted), m.wanted.changes(), m.uploads, len(m.alerted()), len(m.broken))
}

func (m *market) checkStores(ctx context.Context) error {
	type listing struct {
		ID      int64
		SKU     string
		Price   money.Minor
		Version int
	}
	rows, _ := m.sql.Query(ctx, `SELECT id, sku, price, version FROM listings WHERE hold IS NULL`)
	listings, err := pgx.CollectRows(rows, pgx.RowToStructByPos[listing])
	history, historyErr := m.readHistory(ctx)
	var logged int
	if err = errors.Join(err, historyErr, m.sql.QueryRow(ctx, `SELECT sum(size) FROM change_log`).Scan(&logged)); err != nil {
		return err
	}
	var wrongCount, wrongPrice, wrongHistory error
	if len(listings) != len(m.wanted) || logged != m.wanted.changes() {
		wrongCount = fmt.Errorf("there are %d listings and %d logged changes, not %d and %d", len(listings), logged, len(m.wanted), m.wanted.changes())
	}
	for _, l := range listings {
		wanted := m.wanted[l.SKU]
		if l.Version != len(wanted) || l.Price != wanted[len(wanted)-1] {
			wrongPrice = fmt.Errorf("%s is at version %d with %d, and should have had %v", l.SKU, l.Version, l.Price, wanted)
		}
		if !slices.Equal(history[l.ID], wanted) {
			wrongHistory = fmt.Errorf("%w: %s has %v, not %v", errHistory, l.SKU, history[l.ID], wanted)
		}
	}
	return errors.Join(wrongCount, wrongPrice, wrongHistory)
}

// readHistory takes each version once, as Lowtide's own reads do.
func (m *market) readHistory(ctx context.Context) (map[int64][]money.Minor, error) {
	db, err := sql.Open("clickhouse", m.stores.Settings.ClickHouseURL)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	rows, err := db.QueryContext(ctx, `SELECT listing_id, price FROM (SELECT DISTINCT * FROM price_history) ORDER BY listing_id, version`)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	history := map[int64][]money.Minor{}
	for rows.Next() {
		var listing, price int64
		if err := rows.Scan(&listing, &price); err != nil {
			return nil, err
		}
		history[listing] = append(history[listing], money.Minor(price))
	}
	return history, rows.Err()
}

// checkComparisons goes by what was produced, not by what Kafka kept.
func (m *market) checkComparisons(ctx context.Context) error {
	for wares := range slices.Chunk(m.wares, sellers) {
		answer, err := m.compare(ctx, wares[0].product)
		shown, wanted := map[string]string{}, map[string]string{}
		for _, o := range answer.Offers {
			shown[o.SKU] = o.Price
		}
		for _, w := range wares {
			wanted[w.sku] = usd.Format(w.price)
		}
		if !maps.Equal(shown, wanted) {
			return errors.Join(err, fmt.Errorf("/compare shows %v, not %v", shown, wanted))
		}
	}
	return nil
}

// alerted has one mail for each shopper whose product went on sale.
func (m *market) alerted() map[string]int {
	mails := map[string]int{}
	for _, w := range m.wares {
		if w.onSale {
			mails[shopper(w.product)] = 1
		}
	}
	return mails
}

func (m *market) checkMail() error {
	paths, err := filepath.Glob(m.folder("mail", "*.eml"))
	sent := map[string]int{}
	for _, path := range paths {
		to, readErr := recipient(path)
		sent[to], err = sent[to]+1, errors.Join(err, readErr)
	}
	if !maps.Equal(sent, m.alerted()) {
		return errors.Join(err, fmt.Errorf("alerts went to %v, not %v", sent, m.alerted()))
	}
	return err
}

func recipient(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	message, err := mail.ReadMessage(file)
	if err != nil {
		return "", err
	}
	to, err := mail.ParseAddress(message.Header.Get("To"))
	if err != nil {
		return "", err
	}
	return to.Address, nil
}

func (m *market) checkDeadLetters(ctx context.Context) error {
	letters, err := client.Call[struct{ Data []struct{ Value string } }](ctx, m.api, "GET /admin/dlq?limit=1000", nil)
	dead := map[string]bool{}
	for _, letter := range letters.Data {
		dead[letter.Value] = true
	}
	if !maps.Equal(dead, m.broken) {
		return errors.Join(err, fmt.Errorf("the dead letters are %v, not %v", dead, m.broken))
	}
	return err
}
