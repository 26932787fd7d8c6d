package alert

// Query chooses alerts, newest first. A zero field chooses any.
type Query struct {
	ShopperID, ID int64
	// Before is the ID that the last page ended with.
	Before int64
	States []State
	Limit  int
}

// Unanswered chooses the alerts that a shopper is asked to confirm.
func Unanswered(shopperID int64) Query {
	return Query{ShopperID: shopperID, States: []State{Unconfirmed}, Limit: 20}
}
