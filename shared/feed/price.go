package feed

import (
	"errors"
	"strings"

	"lowtide/shared/money"
	"lowtide/shared/offer"
	"lowtide/shared/pricetext"
)

// readMoney reads a cell in the currency that it or its header names, else the first expected.
func readMoney(v value, expected []money.Currency) (pricetext.Price, error) {
	if v.column != nil && v.column.currency != "" {
		expected = []money.Currency{v.column.currency}
	}
	if v.number != nil {
		if shown, named := pricetext.Currency(v.number.Symbol, expected...); named {
			expected = []money.Currency{shown}
		}
		amount, err := pricetext.ParseNumber(v.text, expected[0])
		return pricetext.Price{Amount: amount, Currency: expected[0]}, err
	}
	if v.column != nil && v.column.threePlaces {
		v.text = withFourPlaces(v.text)
	}
	return pricetext.Parse(v.text, expected...)
}

// readPrices sets the item's currency, its price now and its prices to come.
func (r *rowReader) readPrices() *offer.Fault {
	item := &r.row.Item
	expected, fault := r.expectedCurrencies()
	if fault != nil {
		return fault
	}
	item.Currency = expected[0]
	regular, fault := r.readRegular(expected)
	if fault != nil {
		return fault
	}
	if regular.Known && regular.Minor != 0 {
		item.Price = regular
	}
	if fault := r.applySale(expected); fault != nil {
		return fault
	}
	switch {
	case item.Availability == offer.QuoteOnly:
	case item.Price.Known:
		return nil
	case !regular.Known:
		return offer.Faultf("missing_price", "there is no price; fill it in, or write 0 if it is given on request")
	case item.Availability != offer.OutOfStock:
		item.Availability = offer.QuoteOnly
	}
	item.Price, item.Upcoming = money.Maybe{}, nil
	return nil
}

// expectedCurrencies returns the row's own currency, if it has one, else the retailer's.
func (r *rowReader) expectedCurrencies() ([]money.Currency, *offer.Fault) {
	text := r.entry.text(currency)
	if isPlaceholder(text) {
		return r.opts.Retailer.Currencies, nil
	}
	named, ok := pricetext.Currency(text, r.opts.Retailer.Currencies...)
	if !ok {
		return nil, offer.Faultf("invalid_currency", "the currency %.40q is not known; write a code such as %s", text, r.opts.Retailer.Currency())
	}
	r.rowCurrency[0] = named
	return r.rowCurrency[:], nil
}

// readRegular returns the price outside any sale: zero if it is given on request.
func (r *rowReader) readRegular(expected []money.Currency) (money.Maybe, *offer.Fault) {
	v := r.entry.values[price]
	if isPlaceholder(v.text) {
		return money.Maybe{}, nil
	}
	regular, err := readMoney(v, expected)
	if err != nil {
		if errors.Is(err, pricetext.ErrNoAmount) && pricetext.IsQuote(v.text) {
			return money.Some(0), nil
		}
		return money.Maybe{}, priceFault("price", v, err, expected[0])
	}
	if !isPlaceholder(r.entry.text(currency)) && regular.Currency != expected[0] {
		return money.Maybe{}, offer.Faultf("wrong_currency", "the price %.60q is in %s, but the row's currency is %s; make them agree", v.text, regular.Currency, expected[0])
	}
	r.row.Item.Currency = regular.Currency
	return money.Some(regular.Amount), nil
}

func priceFault(what string, v value, err error, currency money.Currency) *offer.Fault {
	code := "invalid_price"
	if errors.Is(err, pricetext.ErrAmbiguous) {
		code = "ambiguous_price"
	}
	return offer.Faultf(code, "the %s %.60q %v; write the one amount that a shopper pays, such as %s", what, v.text, err, currency.Format(129_950))
}

// applySale lowers the price while a sale runs, and notes when it starts or ends after now.
func (r *rowReader) applySale(expected []money.Currency) *offer.Fault {
	item := &r.row.Item
	sale, fault := r.readSale(expected)
	if fault != nil || sale == 0 || item.Price.Known && (sale == item.Price.Minor || item.Price.Minor < 0) {
		return fault
	}
	during, fault := r.readWindow()
	regular, now := item.Price, r.opts.Now
	switch {
	case fault != nil || !during.end.IsZero() && !during.end.After(now):
		return fault
	case regular.Known && sale > regular.Minor:
		r.warn("sale_above_price", "the sale price %s is above the price %s and was ignored", item.Currency.Format(sale), item.Currency.Format(regular.Minor))
		return nil
	case during.start.After(now):
		item.Upcoming = append(item.Upcoming, offer.ScheduledPrice{From: during.start, Price: sale})
	default:
		item.Price = money.Some(sale)
	}
	if !during.end.IsZero() && regular.Known {
		item.Upcoming = append(item.Upcoming, offer.ScheduledPrice{From: during.end, Price: regular.Minor})
	}
	return nil
}

// readSale returns the sale price, or zero if there is none.
func (r *rowReader) readSale(expected []money.Currency) (money.Minor, *offer.Fault) {
	item, v := &r.row.Item, r.entry.values[salePrice]
	if isPlaceholder(v.text) || r.entry.values[price].ofVariant() && !v.ofVariant() {
		return 0, nil
	}
	settled := item.Price.Known || !isPlaceholder(r.entry.text(currency))
	if settled {
		expected = []money.Currency{item.Currency}
	}
	sale, err := readMoney(v, expected)
	switch {
	case errors.Is(err, pricetext.ErrNoAmount) && !pricetext.IsFree(v.text) && !isFormulaError(v.text), err == nil && sale.Amount == 0:
		return 0, nil
	case err != nil:
		return 0, priceFault("sale price", v, err, item.Currency)
	case sale.Amount < 0:
		return 0, offer.Faultf("price_not_positive", "the sale price %.60q is negative; write the price to pay, not the discount", v.text)
	case settled && sale.Currency != item.Currency:
		return 0, offer.Faultf("wrong_currency", "the sale price %.60q is not in %s as the price is; make them agree", v.text, item.Currency)
	}
	item.Currency = sale.Currency
	return sale.Amount, nil
}

// ofVariant is true of a JSON variant's own value, as against one that it shares with its product.
func (v value) ofVariant() bool {
	return v.column != nil && strings.HasPrefix(v.column.name, "variants/")
}

// isFormulaError is true of what a spreadsheet shows for a broken formula, such as #REF!.
func isFormulaError(text string) bool { return strings.HasPrefix(text, "#") }

// isPlaceholder reports whether a cell is empty, or holds what people and programs write for that.
func isPlaceholder(text string) bool {
	switch text {
	case "", "-", "--", "–", "—", `\N`, "n/a", "N/A", "#N/A", "na", "NA", "null", "NULL", "Null", "none", "None", "NONE", "nan", "NaN":
		return true
	}
	return false
}
