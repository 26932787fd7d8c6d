package api

import (
	"context"
	"encoding/json"
	"strconv"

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
	body := &in.Body
	a, err := alert.Wish{
		Kind: body.Kind, Currency: money.Currency(body.Currency), TargetPrice: string(body.TargetPrice), Percent: body.Percent, Days: body.Days,
		IncludeUsed: body.IncludeUsed, Retailers: body.Retailers,
	}.Draft(ctx, s.Postgres, string(body.ProductID), s.Home())
	if err != nil {
		return nil, err
	}
	if a.Rearm = body.Rearm; vouched {
		a.State = alert.Active
	}
	return ok(s.Postgres.AddAlert(ctx, a, owner, channels...))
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
