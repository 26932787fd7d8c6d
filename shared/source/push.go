package source

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"lowtide/shared/observation"
	"lowtide/shared/offer"
	"lowtide/shared/retailer"
)

// Receipt is the result for one pushed offer.
type Receipt struct {
	SKU     string `json:"sku"`
	Status  string `json:"status" enum:"accepted,rejected" doc:"An accepted offer is safely on its way to the pipeline"`
	Code    string `json:"code,omitempty"`
	Message string `json:"message,omitempty"`
}

// ReadPush returns the observations in a retailer's offers, and a receipt for each offer in order.
func ReadPush(offers []json.RawMessage, shop retailer.Retailer, now time.Time) ([]observation.Observation, []Receipt) {
	var observations []observation.Observation
	receipts := make([]Receipt, len(offers))
	for i, pushed := range offers {
		var o observation.Observation
		// Of two offers for one SKU the later counts, so each is a microsecond after the last.
		fault := o.Decode(asEvent(pushed, shop, now.Add(time.Duration(i-len(offers))*time.Microsecond)))
		if fault == nil {
			fault = cmp.Or(o.SettleTime(now, now), o.Check(shop))
		}
		if receipts[i] = (Receipt{SKU: o.SKU, Status: "accepted"}); fault != nil {
			receipts[i] = Receipt{SKU: o.SKU, Status: "rejected", Code: fault.Code, Message: fault.Message}
			continue
		}
		// Only Lowtide says whose an event is, where it came from and how long it holds.
		o.Retailer, o.Source, o.Upload, o.RawHTMLKey, o.NoHistory = shop.ID, offer.API, observation.UploadRow{}, "", false
		o.FreshFor, o.AnnouncedBy = 0, ""
		o.EventID = fmt.Sprint("push-", o.At.UnixMicro(), "-", i)
		observations = append(observations, o)
	}
	return observations, receipts
}

// asEvent gives an offer the names and defaults that make it a price event.
func asEvent(pushed json.RawMessage, shop retailer.Retailer, at time.Time) []byte {
	var fields map[string]json.RawMessage
	if json.Unmarshal(pushed, &fields) != nil {
		return pushed
	}
	event := map[string]any{"retailer_id": shop.ID, "currency": shop.Currency(), "scraped_at": at}
	for name, value := range fields {
		event[cmp.Or(map[string]string{"url": "product_url", "observed_at": "scraped_at"}[name], name)] = value
	}
	encoded, _ := json.Marshal(event) // Its values have just been parsed.
	return encoded
}
