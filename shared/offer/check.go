package offer

import (
	"fmt"
	"strings"

	"lowtide/shared/retailer"
)

// Limits on what identifies a listing, in bytes.
const (
	MaxSKULength = 255
	MaxURLLength = 4096
)

// Fault is a reason why an item can never be accepted. Code is stable; Message is for people.
type Fault struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Faultf makes a Fault with a formatted message.
func Faultf(code, format string, args ...any) *Fault {
	return &Fault{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Check returns why an item cannot be accepted from a retailer, or nil. Feed readers and the
// pipeline both call it, so a dry run rejects what an upload would.
func (item *Item) Check(shop retailer.Retailer) *Fault {
	if fault := item.checkIdentity(); fault != nil {
		return fault
	}
	if fault := item.checkWords(); fault != nil {
		return fault
	}
	return item.checkAmounts(shop)
}

func (item *Item) checkIdentity() *Fault {
	switch {
	case item.SKU == "" && item.URL == "":
		return Faultf("missing_identity", "there is neither a SKU nor a link; give the product one of them")
	case len(item.SKU) > MaxSKULength || strings.ContainsRune(item.SKU, 0):
		return Faultf("invalid_sku", "a SKU must be text of at most %d bytes", MaxSKULength)
	case len(item.URL) > MaxURLLength:
		return Faultf("invalid_url", "a link must be at most %d bytes long", MaxURLLength)
	case item.URL != "" && !IsWebAddress(item.URL):
		return Faultf("invalid_url", "the link %.100q must start with https:// or http://", item.URL)
	}
	return nil
}

func (item *Item) checkWords() *Fault {
	switch item.Availability {
	case "", InStock, OutOfStock, Preorder, Backorder, QuoteOnly, Delisted:
	default:
		return Faultf("invalid_availability", "availability %.40q must be in_stock, out_of_stock, preorder, backorder, quote_only or delisted", item.Availability)
	}
	switch item.Condition {
	case "", New, Used, Refurbished:
	default:
		return Faultf("invalid_condition", "condition %.40q must be new, used or refurbished", item.Condition)
	}
	return nil
}

func (item *Item) checkAmounts(shop retailer.Retailer) *Fault {
	needsPrice := item.Availability != QuoteOnly && item.Availability != Delisted && item.Availability != OutOfStock
	switch {
	case !shop.Accepts(item.Currency):
		return Faultf("wrong_currency", "the price is in %s, but this retailer prices in %s", item.Currency, shop.Currency())
	case !item.Price.Known && needsPrice:
		return Faultf("missing_price", "there is no price")
	case item.Price.Known && item.Price.Minor <= 0:
		return Faultf("price_not_positive", "the price %s must be above zero", item.Currency.Format(item.Price.Minor))
	case item.Shipping.Minor < 0:
		return Faultf("negative_shipping", "the shipping cost %s must not be negative", item.Currency.Format(item.Shipping.Minor))
	}
	return nil
}

// IsWebAddress reports whether text is an http or https address, the only kind that is safe to link to.
func IsWebAddress(text string) bool {
	scheme, rest, _ := strings.Cut(text, "://")
	return (strings.EqualFold(scheme, "https") || strings.EqualFold(scheme, "http")) &&
		rest != "" && rest[0] != '/' && !strings.ContainsFunc(rest, func(r rune) bool { return r < ' ' })
}
