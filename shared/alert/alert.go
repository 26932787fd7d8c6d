// Package alert decides when a shopper is told of a price.
package alert

import (
	"fmt"
	"strings"
	"time"

	"lowtide/shared/money"
)

// Kind is what an alert waits for.
type Kind string

// The kinds of alert.
const (
	Target      Kind = "target"
	Drop        Kind = "drop"
	BackInStock Kind = "back_in_stock"
	Lowest      Kind = "lowest"
)

// State is where an alert is in its life. Only an Active one can fire.
type State string

// The states. An alert that has fired is Resting if it re-arms, and otherwise Fired.
const (
	Unconfirmed State = "unconfirmed"
	Active      State = "active"
	Resting     State = "resting"
	Fired       State = "fired"
	Paused      State = "paused"
)

// AnyPrice is the target of an alert that has none.
const AnyPrice = money.Max

// Rule is the condition that an alert waits for.
type Rule struct {
	Kind     Kind
	Currency money.Currency
	// Target is the highest price that can fire it, whatever its kind.
	Target        money.Minor
	Percent, Days int
	IncludeUsed   bool
	// Retailers is empty if any will do.
	Retailers []string
	// FirstPrice was the lowest when the alert was set.
	FirstPrice money.Maybe
}

// Alert is one shopper's rule on one product.
type Alert struct {
	ID, ShopperID int64
	// ListingID is the product's ID as it was asked for. ProductID is where that listing is now.
	ListingID, ProductID int64
	Rule
	Rearm bool
	State State
	// ToldListing is the offer that a re-arming alert last fired on, until that has gone back up.
	ToldListing int64
	ToldPrice   money.Maybe
	CreatedAt   time.Time
	FiredAt     *time.Time
}

// Summary is an alert as its owner sees it.
type Summary struct {
	ID          int64          `json:"id,string"`
	ProductID   int64          `json:"product_id,string"`
	Title       string         `json:"title" doc:"The product's"`
	Kind        Kind           `json:"kind"`
	Condition   string         `json:"condition" doc:"The rule in words"`
	TargetPrice *string        `json:"target_price"`
	Currency    money.Currency `json:"currency"`
	Percent     int            `json:"percent,omitempty"`
	Days        int            `json:"days,omitempty"`
	IncludeUsed bool           `json:"include_used"`
	Retailers   []string       `json:"retailers,omitempty"`
	Rearm       bool           `json:"rearm"`
	State       State          `json:"state" enum:"unconfirmed,active,resting,fired,paused"`
	Active      bool           `json:"active"`
	CreatedAt   time.Time      `json:"created_at"`
	FiredAt     *time.Time     `json:"fired_at"`
	FiredPrice  *string        `json:"fired_price"`
	Shopper
	// Rule is what Condition describes. It is not part of the JSON.
	Rule *Rule `json:"-"`
}

// Summary describes the alert, given its product's title and its owner.
func (a *Alert) Summary(title string, owner Shopper) Summary {
	return Summary{
		ID: a.ID, ProductID: a.ProductID, Title: title, Kind: a.Kind, Condition: a.Describe(), Currency: a.Currency,
		TargetPrice: a.Currency.FormatMaybe(money.Maybe{Minor: a.Target, Known: a.Target != AnyPrice}),
		Percent:     a.Percent, Days: a.Days, IncludeUsed: a.IncludeUsed, Retailers: a.Retailers, Rearm: a.Rearm,
		State: a.State, Active: a.State == Active, CreatedAt: a.CreatedAt, FiredAt: a.FiredAt,
		FiredPrice: a.Currency.FormatMaybe(a.ToldPrice), Shopper: owner, Rule: &a.Rule,
	}
}

// Describe puts the rule in words, such as "at or below 180.00 USD, new or used".
func (r *Rule) Describe() string {
	return r.DescribeWith(func(amount string, currency money.Currency) string { return amount + " " + string(currency) })
}

// DescribeWith is Describe with another way of writing amounts.
func (r *Rule) DescribeWith(write func(amount string, currency money.Currency) string) string {
	var parts []string
	switch r.Kind {
	case Drop:
		parts = append(parts, fmt.Sprintf("%d%% off %s", r.Percent, write(r.Currency.Format(r.FirstPrice.Minor), r.Currency)))
	case BackInStock:
		parts = append(parts, "back in stock")
	case Lowest:
		parts = append(parts, fmt.Sprintf("at its lowest price in %d days", r.Days))
	}
	if r.Target != AnyPrice {
		parts = append(parts, "at or below "+write(r.Currency.Format(r.Target), r.Currency))
	}
	if r.IncludeUsed {
		parts = append(parts, "new or used")
	}
	if len(r.Retailers) > 0 {
		parts = append(parts, "from "+strings.Join(r.Retailers, " or "))
	}
	return strings.Join(parts, ", ")
}
