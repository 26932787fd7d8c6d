package web

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/SherClockHolmes/webpush-go"

	"lowtide/shared/alert"
	"lowtide/shared/compare"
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
	if a.Kind == alert.Target && !a.FirstPrice.Known {
		return nil, problem.Invalid.Errorf("no shop that allows alerts sells this in %s, so the alert could never fire", a.Currency)
	}
	when := " when it is " + a.DescribeWith(v.Money) + "."
	if v.Field("push") != "" {
		return v.done("Your alert is on. This browser will tell you"+when, s.watchByPush(v, a))
	}
	notice, err := s.watchByEmail(v, a)
	return v.done(notice+when, err)
}

func (s *Site) watchByEmail(v *visit, a alert.Alert) (notice string, err error) {
	address, err := alert.NewEmail(v.Field("email"))
	if err != nil {
		return "", err
	}
	notice = "Nearly there: open the link that we are sending to " + address.Address + ", and we will tell you"
	if known, err := s.remembered(v, emailCookie); err == nil && known.Email == address.Address {
		a.State, notice = alert.Active, "Your alert is on. We will write to "+address.Address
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

// wishForm is what the alert form starts with.
type wishForm struct {
	Currency money.Currency
	Target   string
}

// wishOf suggests a round amount a little below the best price. Alerts convert nothing, so it is in
// the currency that the shop asks.
func wishOf(answer compare.Answer, market compare.Market) wishForm {
	if len(answer.Offers) == 0 {
		return wishForm{Currency: market.Currency}
	}
	price, currency := asked(cmp.Or(answer.Best, &answer.Offers[0]))
	if answer.Best == nil {
		return wishForm{Currency: currency}
	}
	target := minor(*price, currency) * 95 / 100
	if unit := currency.Unit(); target >= 10*unit {
		return wishForm{currency, fmt.Sprint(int64(target / unit))}
	}
	return wishForm{currency, currency.Format(max(target, 1))}
}

// asked is an offer's price before any conversion.
func asked(o *compare.Offer) (*string, money.Currency) {
	if o.Original != nil {
		return o.Original.Price, o.Original.Currency
	}
	return o.Price, o.Currency
}
