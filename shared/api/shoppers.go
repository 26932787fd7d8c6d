package api

import (
	"context"
	"errors"

	"github.com/danielgtaylor/huma/v2"

	"lowtide/shared/alert"
	"lowtide/shared/notify"
	"lowtide/shared/problem"
)

// ShopperInput says whose data a request is about: that of the key's holder, or whoever the admin names.
type ShopperInput struct {
	Authorization string `header:"Authorization" hidden:"true"`
	Email         string `query:"email" doc:"With the admin token"`
	UserID        string `query:"user_id" doc:"With the admin token"`
}

// OwnedInput names one of a shopper's alerts or channels.
type OwnedInput struct {
	ShopperInput
	ID int64 `path:"id"`
}

// NewChannel is a webhook or a push subscription to add.
type NewChannel struct {
	WebhookURL string            `json:"webhook_url,omitempty"`
	Push       *PushSubscription `json:"push,omitempty"`
}

// PushSubscription is what a browser's PushSubscription.toJSON returns.
type PushSubscription struct {
	_        struct{} `additionalProperties:"true"`
	Endpoint string   `json:"endpoint"`
	Keys     struct {
		P256dh string `json:"p256dh"`
		Auth   string `json:"auth"`
	} `json:"keys"`
}

// PushKey is a browser's applicationServerKey.
type PushKey struct {
	PublicKey string `json:"public_key"`
}

type newChannelInput struct {
	ShopperInput
	Body NewChannel
}

func needsShopper(operation *huma.Operation) {
	operation.Security = []map[string][]string{{bearer: {}}}
}

func (s *server) shopperRoutes() {
	route(s.public, "GET /alerts/push-key", "Get the Web Push key", func(context.Context, *struct{}) (*reply[PushKey], error) {
		public, _, err := notify.VAPIDKeys(s.Signer())
		return ok(PushKey{PublicKey: public}, err)
	})
	route(s.public, "POST /alerts/channels", "Add a channel", s.addChannel, created, needsShopper)
	route(s.public, "GET /alerts/channels", "List channels", func(ctx context.Context, in *ShopperInput) (*reply[List[alert.Channel]], error) {
		shopper, err := s.findShopper(ctx, *in)
		if err != nil {
			return nil, err
		}
		return list(s.Postgres.Channels(ctx, shopper))
	}, needsShopper)
	route(s.public, "DELETE /alerts/channels/{id}", "Delete a channel", func(ctx context.Context, in *OwnedInput) (*struct{}, error) {
		shopper, err := s.findShopper(ctx, in.ShopperInput)
		if err != nil {
			return nil, err
		}
		return nil, s.Postgres.DeleteChannel(ctx, shopper, in.ID)
	}, needsShopper)
	route(s.public, "DELETE /alerts/shopper", "Delete a shopper", func(ctx context.Context, in *ShopperInput) (*struct{}, error) {
		shopper, err := s.findShopper(ctx, *in)
		if err != nil {
			return nil, err
		}
		return nil, s.Postgres.DeleteShopper(ctx, shopper)
	}, needsShopper)
}

func (s *server) addChannel(ctx context.Context, in *newChannelInput) (*reply[alert.Channel], error) {
	shopper, err := s.shopper(ctx, in.ShopperInput)
	if err != nil {
		return nil, err
	}
	channel, err := in.Body.channel()
	if err != nil {
		return nil, err
	}
	if channel, err = s.Postgres.AddChannel(ctx, shopper, channel); channel.Kind != alert.Webhook {
		channel.Secret = ""
	}
	return ok(channel, err)
}

func (c NewChannel) channel() (alert.Channel, error) {
	switch {
	case (c.Push == nil) == (c.WebhookURL == ""):
		return alert.Channel{}, problem.Invalid.Errorf("give exactly one of webhook_url and push")
	case c.Push != nil:
		return alert.NewPush(c.Push.Endpoint, c.Push.Keys.P256dh, c.Push.Keys.Auth)
	}
	return alert.NewWebhook(c.WebhookURL)
}

var errNoShopper = huma.Error401Unauthorized("this needs the admin token, or the last part of a shopper's manage link, as Authorization: Bearer TOKEN")

// shopper returns whom a request may act for.
func (s *server) shopper(ctx context.Context, in ShopperInput) (alert.Shopper, error) {
	if s.isAdmin(in.Authorization) {
		return alert.Identify(in.Email, in.UserID)
	}
	v, err := s.LinkHolder(ctx, alert.Manage, bearerToken(in.Authorization))
	if errors.Is(err, alert.ErrBadLink) {
		err = errNoShopper
	}
	return v.Shopper, err
}

func (s *server) findShopper(ctx context.Context, in ShopperInput) (int64, error) {
	shopper, err := s.shopper(ctx, in)
	if err != nil {
		return 0, err
	}
	return s.Postgres.FindShopper(ctx, shopper)
}

// reach is findShopper, or 0 for an admin who names nobody and so reaches everyone's alerts.
func (s *server) reach(ctx context.Context, in ShopperInput) (int64, error) {
	if s.isAdmin(in.Authorization) && in.Email+in.UserID == "" {
		return 0, nil
	}
	return s.findShopper(ctx, in)
}

// applicant returns whom a new alert is for, and whether the request proves their consent.
func (s *server) applicant(ctx context.Context, authorization, email, userID string) (shopper alert.Shopper, vouched bool, err error) {
	if userID != "" && !s.isAdmin(authorization) {
		return shopper, false, huma.Error401Unauthorized("user_id needs the admin token, as Authorization: Bearer TOKEN")
	}
	named, namedErr := alert.Identify(email, userID)
	shopper, err = s.shopper(ctx, ShopperInput{Authorization: authorization, Email: email, UserID: userID})
	if errors.Is(err, errNoShopper) || err == nil && email != "" && named != shopper {
		return named, false, namedErr
	}
	return shopper, true, err
}
