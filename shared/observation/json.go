package observation

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/segmentio/encoding/json"

	"lowtide/shared/gtin"
	"lowtide/shared/money"
	"lowtide/shared/offer"
)

// amount is written as a string, and read from a string or from a number's own digits.
type amount string

func (a *amount) UnmarshalJSON(value []byte) error {
	if string(value) != "null" {
		*a = amount(bytes.Trim(value, `"`))
	}
	return nil
}

// record is an observation in JSON.
type record struct {
	EventID     string       `json:"event_id,omitempty"`
	RetailerID  string       `json:"retailer_id"`
	ProductURL  string       `json:"product_url"`
	Price       amount       `json:"price,omitempty"`
	Currency    string       `json:"currency"`
	ScrapedAt   string       `json:"scraped_at"`
	RawHTMLKey  string       `json:"raw_html_s3_key,omitempty"`
	Source      offer.Source `json:"source,omitempty"`
	AnnouncedBy offer.Source `json:"announced_by,omitempty"`
	FreshFor    uint32       `json:"fresh_for_seconds,omitempty"`
	NoHistory   bool         `json:"no_history,omitempty"`
	SKU         string       `json:"sku,omitempty"`
	offer.Details
	Shipping     amount             `json:"shipping,omitempty"`
	Availability offer.Availability `json:"availability,omitempty"`
	Condition    offer.Condition    `json:"condition,omitempty"`
	Upload       *UploadRow         `json:"upload,omitempty"`
}

// Encode returns the observation as a record's value.
func (o *Observation) Encode() ([]byte, error) {
	r := record{
		EventID: o.EventID, RetailerID: o.Retailer, ProductURL: o.URL, Currency: string(o.Currency),
		ScrapedAt: o.At.UTC().Format(time.RFC3339Nano), RawHTMLKey: o.RawHTMLKey, Source: o.Source, AnnouncedBy: o.AnnouncedBy,
		FreshFor: uint32(o.FreshFor / time.Second), SKU: o.SKU, Details: o.Details,
		Availability: o.Availability, Condition: o.Condition, NoHistory: o.NoHistory,
	}
	r.Tidy()
	if o.Price.Known {
		r.Price = amount(o.Currency.Format(o.Price.Minor))
	}
	if o.Shipping.Known {
		r.Shipping = amount(o.Currency.Format(o.Shipping.Minor))
	}
	if o.Upload.ID != 0 {
		r.Upload = &o.Upload
	}
	return json.Marshal(&r)
}

// Decode reads a record's value into the observation, or returns why it never can be read.
// The observation shares the value's bytes.
func (o *Observation) Decode(value []byte) *offer.Fault {
	var r record
	rest, err := json.Parse(value, &r, json.DontCopyString)
	if err == nil && len(rest) > 0 {
		err = errors.New("more follows its end")
	}
	if err != nil {
		return offer.Faultf("malformed", "the record is not a JSON price event: %s", complaint(err))
	}
	r.GTIN, _ = gtin.Parse(r.GTIN)
	r.Tidy()
	*o = Observation{
		Item:    offer.Item{SKU: r.SKU, URL: r.ProductURL, Details: r.Details, Availability: r.Availability, Condition: r.Condition},
		EventID: r.EventID, Retailer: r.RetailerID, Source: r.Source, AnnouncedBy: r.AnnouncedBy, RawHTMLKey: r.RawHTMLKey,
		FreshFor: time.Duration(r.FreshFor) * time.Second, NoHistory: r.NoHistory,
	}
	if r.Upload != nil {
		o.Upload = *r.Upload
	}
	return cmp.Or(o.checkOrigin(), o.decodeTime(r.ScrapedAt), o.decodeAmounts(&r))
}

func (o *Observation) checkOrigin() *offer.Fault {
	const maxIndex = 1 << 31
	switch {
	case o.Retailer == "" || strings.ContainsRune(o.Retailer, 0):
		return offer.Faultf("missing_retailer", "the record has no retailer_id")
	case o.Witness() != "" && o.Witness().Trust() == 0:
		return offer.Faultf("invalid_source", "source %.40q must be api, feed or scrape", o.Witness())
	case o.Upload.Index < 0 || o.Upload.Index >= maxIndex || o.Upload.Row < 0 || o.Upload.Row >= maxIndex:
		return offer.Faultf("malformed", "the record's place in its upload is out of range")
	case len(o.RawHTMLKey) > 1024 || strings.ContainsRune(o.RawHTMLKey, 0):
		return offer.Faultf("malformed", "raw_html_s3_key is not an S3 key")
	}
	return nil
}

func (o *Observation) decodeTime(text string) *offer.Fault {
	at, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return offer.Faultf("invalid_time", "scraped_at %.40q must be a time with its zone, such as 2027-01-31T12:00:00Z", text)
	}
	o.At = at.UTC().Truncate(time.Microsecond)
	return nil
}

func (o *Observation) decodeAmounts(r *record) *offer.Fault {
	var err error
	if o.Currency, err = money.ParseCurrency(r.Currency); err != nil {
		return offer.Faultf("invalid_currency", "currency %.200v", err)
	}
	if o.Price, err = o.Currency.ParseMaybe(string(r.Price)); err != nil {
		return offer.Faultf("invalid_price", "the price %.200v", err)
	}
	if o.Shipping, err = o.Currency.ParseMaybe(string(r.Shipping)); err != nil {
		return offer.Faultf("invalid_shipping", "the shipping cost %.200v", err)
	}
	return nil
}

func complaint(err error) string {
	if mismatch, is := errors.AsType[*json.UnmarshalTypeError](err); is && mismatch.Field != "" {
		return fmt.Sprintf("%.40s has the wrong type", mismatch.Field)
	}
	return fmt.Sprintf("%.200v", err)
}
