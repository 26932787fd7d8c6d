package web

import (
	"encoding/json"

	"github.com/SherClockHolmes/webpush-go"

	"lowtide/shared/alert"
	"lowtide/shared/money"
	"lowtide/shared/problem"
)

// A browser remembers the keys of its shopper's alerts by email, and of its own by push.
const (
	emailCookie, pushCookie = "email", "push"
	shopperMemory           = 365 * day
)

func (s *Site) remembered(v *visit, cookie string) (alert.Holder, error) {
	return s.LinkHolder(v.ctx, alert.Manage, v.cookie(cookie))
}

func (s *Site) manageKey(channel int64) string {
	return s.Signer().Token(alert.Manage, alert.Grant{ChannelID: channel})
}

// watch sets an alert from a product's page. It counts against the same allowance as POST /alerts.
func (s *Site) watch(v *visit) (*page, error) {
	if err := s.allow(v, "", s.Settings.RateLimit); err != nil {
		return nil, err
	}
	wish := alert.Wish{Kind: alert.Kind(v.Field("kind")), Currency: money.Currency(v.Field("in"))}
	if wish.Kind != alert.BackInStock {
		if wish.Kind, wish.TargetPrice = alert.Target, v.price("target_price", wish.Currency); wish.TargetPrice == "" {
			return nil, problem.Invalid.Errorf("enter the price that you are waiting for")
		}
	}
	a, err := wish.Draft(v.ctx, s.Postgres, v.r.PathValue("id"), s.Home())
	if err != nil {
		return nil, err
	}
	if v.Field("push") != "" {
		return v.done("Your alert is on. This browser will tell you when it is time to buy.", s.watchByPush(v, a))
	}
	return v.done(s.watchByEmail(v, a))
}

func (s *Site) watchByEmail(v *visit, a alert.Alert) (notice string, err error) {
	address, err := alert.NewEmail(v.Field("email"))
	if err != nil {
		return "", err
	}
	notice = "Nearly there: open the link that we are sending to " + address.Address + " to start your alert."
	if known, err := s.remembered(v, emailCookie); err == nil && known.Email == address.Address {
		a.State, notice = alert.Active, "Your alert is on. We will write to "+address.Address+" when it is time to buy."
	}
	_, err = s.Postgres.AddAlert(v.ctx, a, alert.Shopper{Email: address.Address}, address)
	return notice, err
}

func (s *Site) watchByPush(v *visit, a alert.Alert) error {
	var given webpush.Subscription
	if json.Unmarshal([]byte(v.Field("push")), &given) != nil {
		return problem.Invalid.Errorf("this browser's subscription cannot be read; use email instead")
	}
	push, err := alert.NewPush(given.Endpoint, given.Keys.P256dh, given.Keys.Auth)
	if err != nil {
		return err
	}
	shopper, err := alert.BrowserShopper(push)
	if err != nil {
		return err
	}
	if push, err = s.Postgres.AddChannel(v.ctx, shopper, push); err != nil {
		return err
	}
	v.setCookie(pushCookie, s.manageKey(push.ID), shopperMemory)
	a.State = alert.Active
	_, err = s.Postgres.AddAlert(v.ctx, a, shopper)
	return err
}
