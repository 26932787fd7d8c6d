package api

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"lowtide/shared/alert"
	"lowtide/shared/money"
	"lowtide/shared/problem"
)

// Numeral is a JSON string or number, kept as it was written.
type Numeral string

// UnmarshalJSON implements json.Unmarshaler.
func (n *Numeral) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || data[0] == 'n' {
		return json.Unmarshal(data, (*string)(n))
	}
	*n = Numeral(data)
	return nil
}

// Schema implements huma.SchemaProvider.
func (Numeral) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{OneOf: []*huma.Schema{{Type: huma.TypeString}, {Type: huma.TypeNumber}}}
}

// NewAlert is an alert to set.
type NewAlert struct {
	ProductID   Numeral    `json:"product_id"`
	TargetPrice Numeral    `json:"target_price,omitempty" doc:"Without shipping"`
	Currency    string     `json:"currency,omitempty" doc:"By default the product's only one, or else the deployment's"`
	Email       string     `json:"email,omitempty"`
	UserID      Numeral    `json:"user_id,omitempty" doc:"Your own account ID; needs the admin token"`
	Kind        alert.Kind `json:"kind,omitempty" enum:"target,drop,back_in_stock,lowest" doc:"By default what target_price, percent or days implies"`
	Percent     int        `json:"percent,omitempty" doc:"A drop from the lowest price now"`
	Days        int        `json:"days,omitempty" doc:"The lowest price in this many days"`
	IncludeUsed bool       `json:"include_used,omitempty" doc:"Used and refurbished offers count too"`
	Retailers   []string   `json:"retailers,omitempty" maxItems:"50" doc:"By default any"`
	Rearm       bool       `json:"rearm,omitempty" doc:"Fire again after the price has gone back up"`
}

// AlertRevision is a change to an alert.
type AlertRevision struct {
	TargetPrice Numeral `json:"target_price,omitempty"`
	Active      *bool   `json:"active,omitempty" doc:"false pauses the alert; otherwise it starts again"`
}

// AlertPage is some alerts, newest first.
type AlertPage struct {
	Data       []alert.Summary `json:"data"`
	NextCursor string          `json:"next_cursor,omitempty"`
}

type newAlertInput struct {
	Authorization string `header:"Authorization"`
	Body          NewAlert
}

type alertsInput struct {
	ShopperInput
	Limit  int   `query:"limit" minimum:"1" maximum:"1000" default:"100"`
	Cursor int64 `query:"cursor" minimum:"0"`
}

func (s *server) alertRoutes() {
	route(s.public, "POST /alerts", "Set an alert", s.addAlert, created)
	route(s.public, "GET /alerts", "List alerts", s.alerts, needsShopper)
	route(s.public, "PATCH /alerts/{id}", "Change an alert", func(ctx context.Context, in *struct {
		OwnedInput
		Body AlertRevision
	}) (*reply[alert.Summary], error) {
		shopper, err := s.reach(ctx, in.ShopperInput)
		if err != nil {
			return nil, err
		}
		return ok(s.Postgres.ReviseAlert(ctx, shopper, in.ID, string(in.Body.TargetPrice), in.Body.Active == nil || *in.Body.Active))
	}, needsShopper)
	route(s.public, "DELETE /alerts/{id}", "Delete an alert", func(ctx context.Context, in *OwnedInput) (*struct{}, error) {
		shopper, err := s.reach(ctx, in.ShopperInput)
		if err != nil {
			return nil, err
		}
		return nil, s.Postgres.DeleteAlert(ctx, shopper, in.ID)
	}, needsShopper)
	s.shopperRoutes()
	s.alertPages()
}

func (s *server) addAlert(ctx context.Context, in *newAlertInput) (*reply[alert.Summary], error) {
	owner, vouched, err := s.applicant(ctx, in.Authorization, in.Body.Email, string(in.Body.UserID))
	if err != nil {
		return nil, err
	}
	var channels []alert.Channel
	if in.Body.Email != "" && (!vouched || s.isAdmin(in.Authorization)) {
		address, err := alert.NewEmail(in.Body.Email)
		if err != nil {
			return nil, err
		}
		channels = append(channels, address)
	}
	a, err := s.draft(ctx, &in.Body)
	if err != nil {
		return nil, err
	}
	if vouched {
		a.State = alert.Active
	}
	return ok(s.Postgres.AddAlert(ctx, a, owner, channels...))
}

// draft checks an alert against the catalogue.
func (s *server) draft(ctx context.Context, body *NewAlert) (a alert.Alert, err error) {
	ref, err := productRef(string(body.ProductID))
	if err != nil {
		return a, err
	}
	a = alert.Alert{ListingID: ref.ID, Rearm: body.Rearm, State: alert.Unconfirmed}
	if a.ProductID, err = s.Postgres.FindProduct(ctx, ref); err != nil {
		return a, err
	}
	if err := s.checkRetailers(ctx, body.Retailers); err != nil {
		return a, err
	}
	offers, err := s.Postgres.AlertOffers(ctx, a.ProductID)
	if err != nil {
		return a, err
	}
	market, err := s.market("", cmp.Or(body.Currency, string(onlyCurrency(offers))))
	if err != nil {
		return a, err
	}
	a.Rule, err = alert.Wish{
		Kind: body.Kind, Currency: market.Currency, TargetPrice: string(body.TargetPrice), Percent: body.Percent, Days: body.Days,
		IncludeUsed: body.IncludeUsed, Retailers: body.Retailers,
	}.Rule(offers, time.Now())
	return a, err
}

func onlyCurrency(offers []alert.Offer) money.Currency {
	if len(offers) == 0 || slices.ContainsFunc(offers, func(o alert.Offer) bool { return o.Currency != offers[0].Currency }) {
		return ""
	}
	return offers[0].Currency
}

func (s *server) checkRetailers(ctx context.Context, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	known, err := s.Postgres.RetailersByID(ctx, slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !strconv.CanBackquote(id) }))
	for _, id := range ids {
		if _, found := known[id]; err == nil && !found {
			return problem.Invalid.Errorf("retailers: there is no retailer %.70q", id)
		}
	}
	return err
}

func (s *server) alerts(ctx context.Context, in *alertsInput) (*reply[AlertPage], error) {
	shopper, err := s.reach(ctx, in.ShopperInput)
	if problem.NotFound.Is(err) {
		return ok(AlertPage{Data: []alert.Summary{}}, nil)
	} else if err != nil {
		return nil, err
	}
	found, err := s.Postgres.Alerts(ctx, alert.Query{ShopperID: shopper, Before: in.Cursor, Limit: in.Limit})
	page := AlertPage{Data: found}
	if len(found) == in.Limit {
		page.NextCursor = strconv.FormatInt(found[len(found)-1].ID, 10)
	}
	return ok(page, err)
}
