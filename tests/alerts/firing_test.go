package alerts_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/alert"
	"lowtide/shared/change"
	"lowtide/shared/kafka"
	"lowtide/shared/money"
	"lowtide/shared/offer"
	"lowtide/tests/rig"
)

var at180 = rig.Fields{"target_price": "180.00"}

// replay puts a listing's drop to 175.00 on price-changes again.
func (s *scene) replay(product int64) {
	drop := change.Change{
		ListingID: product, ProductID: product, Retailer: s.shop.ID, Version: 2, ObservedAt: time.Now(),
		Terms: offer.Terms{Currency: "USD", Price: money.Some(175_00), Availability: offer.InStock, Condition: offer.New},
	}
	writer := &kafkago.Writer{
		Addr: kafkago.TCP(s.lowtide.Env["LOWTIDE_KAFKA_BROKERS"]), Transport: &kafkago.Transport{}, Topic: kafka.PriceChanges,
		RequiredAcks: kafkago.RequireAll, BatchTimeout: time.Millisecond,
	}
	defer writer.Close()
	require.NoError(s, writer.WriteMessages(s.Context(), kafkago.Message{Value: change.Pack([]change.Change{drop})}))
}

func TestADropGivesOneMailThatSaysWhatWhereAndHowMuch(t *testing.T) {
	s := newScene(t)
	earbuds := rig.Fields{"title": "Norvale Earbuds Pro", "shipping": "9.00"}
	product := s.sell("earbuds", "200.00", earbuds)
	s.watch(product, at180)
	s.sell("earbuds", "175.00", earbuds)

	mail := s.receives(1)
	assert.Equal(t, "Norvale Earbuds Pro is 175.00 USD at "+s.shop.ID, mail.subject)
	assert.Contains(t, mail.text, "Norvale Earbuds Pro\n175.00 USD at "+s.shop.ID+", was 200.00 USD\nShipping is 9.00 USD more.")
	assert.Contains(t, mail.text, "\n"+s.shop.Link("earbuds")+"\n")

	s.replay(product)
	s.sell("earbuds", "170.00", earbuds)
	s.hasOnly(1)
	s.reaches(alert.Fired)
}

func TestOffersThatCannotBeBoughtFireNothing(t *testing.T) {
	s := newScene(t)
	barcode := rig.Fields{"gtin": rig.Barcode(), "title": "Tessel Stand Mixer"}
	product := s.sell("mixer", "200.00", barcode)
	s.watch(product, at180)

	s.sell("mixer", "1.75", barcode)
	for _, other := range []struct {
		country string
		fields  rig.Fields
	}{
		{"US", rig.Fields{"availability": "out_of_stock"}},
		{"US", rig.Fields{"availability": "preorder"}},
		{"US", rig.Fields{"condition": "used"}},
		{"US", rig.Fields{"scraped_at": time.Now().Add(-72 * time.Hour)}},
		{"DE", rig.Fields{"currency": "EUR"}},
	} {
		require.Equal(t, product, s.sellAt(shared.Shop(t, other.country), "mixer", "175.00", barcode, other.fields))
	}
	// A record that claims a drop decides nothing.
	s.replay(product)
	s.hasOnly(0)

	s.sell("mixer", "180.00", barcode)
	assert.Contains(t, s.receives(1).text, "180.00 USD at "+s.shop.ID+", was 200.00 USD")
}

func TestAnOfferThatBecomesEligibleWithoutAChangeFires(t *testing.T) {
	s := newScene(t)
	s.watch(s.sell("stale", "175.00", rig.Fields{"scraped_at": time.Now().Add(-72 * time.Hour)}), at180)
	held := s.sell("held", "175.00")
	s.sell("held", "1.75")
	s.watch(held, at180)
	s.hasOnly(0)

	s.sell("stale", "175.00")
	s.reaches(alert.Fired, alert.Active)
	s.sell("held", "175.00")
	s.reaches(alert.Fired, alert.Fired)
}

func TestEachKindFiresAtItsOwnMoment(t *testing.T) {
	s := newScene(t)
	s.sell("kettle", "85.00")
	product := s.sell("kettle", "100.00")
	s.watch(product, rig.Fields{"percent": 10})
	s.watch(product, rig.Fields{"days": 30})
	s.watch(product, rig.Fields{"target_price": 95, "retailers": []string{shared.Shop(t, "US").ID}})
	s.watch(s.sell("lamp", "40.00", rig.Fields{"availability": "out_of_stock"}), rig.Fields{"kind": "back_in_stock"})
	s.watch(s.sell("radio", "30.00", rig.Fields{"condition": "used"}), rig.Fields{"target_price": 30, "include_used": true})
	assert.Contains(t, s.receives(1).subject, "(used)")

	s.sell("kettle", "90.00")
	s.reaches(alert.Fired, alert.Active, alert.Active, alert.Active, alert.Fired)
	s.sell("kettle", "84.99")
	s.sell("lamp", "40.00")
	s.reaches(alert.Fired, alert.Fired, alert.Active, alert.Fired, alert.Fired)
}

func TestARearmingAlertFiresAgainOnlyAfterARise(t *testing.T) {
	s := newScene(t)
	s.watch(s.sell("drill", "175.00"), rig.Fields{"target_price": "180", "rearm": true})
	s.receives(1)
	s.sell("drill", "175.00", rig.Fields{"availability": "out_of_stock"})
	s.reaches(alert.Active)
	s.sell("drill", "175.00")
	s.hasOnly(1)

	s.sell("drill", "190.00")
	// A rise counts once a window has seen it, which a later mail does not prove.
	database := s.lowtide.Database(t)
	rig.Eventually(t, func(c *assert.CollectT) {
		var told int64
		assert.NoError(c, database.QueryRow(t.Context(), `
			SELECT told_listing FROM alerts a JOIN listings l ON l.id = a.listing_id WHERE l.retailer_id = $1 AND a.rearm`, s.shop.ID).Scan(&told))
		assert.Zero(c, told)
	})
	s.sell("drill", "178.00")
	assert.Contains(t, s.receives(2).text, "178.00 USD at "+s.shop.ID+", was 190.00 USD")
	s.reaches(alert.Resting)
}

func TestASiteWideSaleCausesNoStorm(t *testing.T) {
	s := newScene(t)
	const products, atOnce = 12, 4
	var list []string
	for i := range products {
		list = append(list, event(s.shop, fmt.Sprint("item-", i), "200.00"))
	}
	s.shop.Send(list...)
	for i := range products {
		s.watch(s.shop.Compare(t, fmt.Sprint("item-", i)).Product.ID, at180)
	}

	// With the window held open, everything so far falls in one.
	hold, err := shared.Database(t).Begin(t.Context())
	require.NoError(t, err)
	_, err = hold.Exec(t.Context(), `SELECT FROM alert_window FOR UPDATE`)
	require.NoError(t, err)
	for i := range atOnce {
		product := s.sell(fmt.Sprint("item-", i), "150.00")
		rig.Eventually(t, func(t *assert.CollectT) {
			assert.NoError(t, hold.QueryRow(s.Context(), `SELECT FROM due_products WHERE product_id = $1 AND NOT moved`, product).Scan())
		})
	}
	require.NoError(t, hold.Rollback(t.Context()))
	first := s.receives(1)
	assert.Contains(t, first.subject, "4 price alerts")
	assert.Equal(t, atOnce, strings.Count(first.text, "150.00 USD at"))

	// Once the allowance is spent, the news of further windows gathers in one message.
	db := shared.Database(t)
	_, err = db.Exec(t.Context(), `UPDATE channels SET rested_at = now() + '1 hour' WHERE address = $1`, s.email)
	require.NoError(t, err)
	for i := atOnce; i < products; i += atOnce {
		for j := range atOnce {
			s.sell(fmt.Sprint("item-", i+j), "150.00")
		}
		s.hasOnly(1)
	}
	rig.Eventually(t, func(t *assert.CollectT) {
		for _, a := range s.alerts(t) {
			assert.Equal(t, alert.Fired, a.State)
		}
	})
	_, err = db.Exec(t.Context(), `UPDATE messages m SET send_at = now() FROM channels c WHERE c.id = channel_id AND address = $1`, s.email)
	require.NoError(t, err)
	assert.Contains(t, s.receives(2).subject, "8 price alerts")
}

func TestARetailersTextStaysText(t *testing.T) {
	s := newScene(t)
	s.watch(s.sell("café", "175.00", rig.Fields{"title": "Café <script>x</script>\r\nBcc: other@shoppers.example\r\n\r\n.\r\nMill"}), at180)
	mail := s.receives(1)
	assert.Empty(t, mail.Get("Bcc"))
	assert.True(t, strings.HasPrefix(mail.subject, "Café <script>x</script> Bcc: other@shoppers.example . Mill is"), mail.subject)
	assert.Contains(t, mail.text, s.shop.Link("caf%C3%A9"))
	_, page := browse(t, mail.link(alert.Manage), nil)
	assert.Contains(t, page, "Café &lt;script&gt;")
	assert.NotContains(t, page, "<script>")
}

func TestAPriceThatOnlyTheDetectorDoubtsFiresNothing(t *testing.T) {
	s := newScene(t)
	barcode := rig.Fields{"gtin": rig.Barcode(), "title": "Halden Espresso Machine"}
	product := s.sell("espresso", "200.00", barcode)
	for range 3 {
		s.sellAt(shared.Shop(t, "US"), "espresso", "200.00", barcode)
	}
	s.watch(product, at180)

	// Written past the pipeline, so that the detector never hears of it and the price stays on show.
	_, err := shared.Database(t).Exec(t.Context(), `
		WITH slipped AS (UPDATE listings SET price = 2000, version = version + 1 WHERE id = $1)
		INSERT INTO due_products VALUES ($1, false)`, product)
	require.NoError(t, err)
	s.hasOnly(0)
	s.reaches(alert.Active)
}
