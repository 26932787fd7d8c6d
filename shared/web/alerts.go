package web

import (
	"errors"
	"slices"

	"lowtide/shared/alert"
	"lowtide/shared/money"
)

const alertsShown = 50

// alertList is one shopper's alerts, with the key that changes them.
type alertList struct {
	Key, Email string
	Alerts     []alertRow
	Channels   []alert.Channel
	// Older is the cursor of the next page, or 0.
	Older int64
}

type alertRow struct {
	alert.Summary
	ImageURL string
}

type linkHandler func(*visit, alert.Holder) (*page, error)

// alertPages are what the links in mail lead to. Mail scanners fetch links, so no GET changes anything.
func (s *Site) alertPages() {
	s.route("GET /my-alerts", s.myAlerts)
	s.route("POST /my-alerts", func(v *visit) (*page, error) {
		v.dropCookie(emailCookie)
		v.dropCookie(pushCookie)
		return v.done("This browser has forgotten you. Your alerts go on.", nil)
	})
	s.linkRoutes(alert.Confirm, s.askToConfirm, s.confirm)
	s.linkRoutes(alert.Manage, s.manage, s.manageForm)
	s.linkRoutes(alert.Unsubscribe, func(*visit, alert.Holder) (*page, error) {
		return &page{template: "unsubscribe", Title: "Stop your price alerts?"}, nil
	}, func(v *visit, h alert.Holder) (*page, error) {
		return &page{template: "farewell", Title: "You are unsubscribed", Data: "All your alerts have stopped."}, s.Postgres.Unsubscribe(v.ctx, h.ID)
	})
}

func (s *Site) linkRoutes(purpose alert.Purpose, get, post linkHandler) {
	for method, handle := range map[string]linkHandler{"GET ": get, "POST ": post} {
		s.route(method+purpose.Path()+"{token}", func(v *visit) (*page, error) {
			v.w.Header().Set("X-Robots-Tag", "noindex")
			holder, err := s.LinkHolder(v.ctx, purpose, v.r.PathValue("token"))
			if err != nil {
				return nil, err
			}
			return handle(v, holder)
		})
	}
}

func (s *Site) myAlerts(v *visit) (*page, error) {
	var holders []alert.Holder
	for _, cookie := range []string{emailCookie, pushCookie} {
		if holder, err := s.remembered(v, cookie); err == nil {
			holders = append(holders, holder)
		} else if !errors.Is(err, alert.ErrBadLink) {
			return nil, err
		}
	}
	return s.alertLists(v, holders...)
}

func (s *Site) askToConfirm(v *visit, h alert.Holder) (*page, error) {
	query := alert.Unanswered(h.ID)
	query.Before = h.Last + 1
	waiting, err := s.Postgres.Alerts(v.ctx, query)
	if err != nil {
		return nil, err
	}
	if waiting = slices.DeleteFunc(waiting, func(a alert.Summary) bool { return a.ID < h.First }); len(waiting) == 0 {
		v.Notice = "This link has nothing left to confirm."
		return s.manage(v, h)
	}
	rows, err := s.alertRows(v, waiting)
	return &page{template: "confirm", Title: "Confirm your price alert", Data: alertList{Email: h.Email, Alerts: rows}}, err
}

func (s *Site) confirm(v *visit, h alert.Holder) (*page, error) {
	confirmed, err := s.Postgres.ConfirmAlerts(v.ctx, h.ID, h.Email, h.Grant)
	if err != nil {
		return nil, err
	}
	if v.Notice = "This link has nothing left to confirm."; confirmed {
		v.Notice = "Confirmed. We will write when it is time to buy."
	}
	v.setCookie(emailCookie, s.manageKey(h.ChannelID), shopperMemory)
	return s.manage(v, h)
}

func (s *Site) manage(v *visit, h alert.Holder) (*page, error) { return s.alertLists(v, h) }

func (s *Site) alertLists(v *visit, holders ...alert.Holder) (*page, error) {
	lists := make([]alertList, len(holders))
	for i, holder := range holders {
		var err error
		if lists[i], err = s.alertList(v, holder); err != nil {
			return nil, err
		}
	}
	return &page{template: "alerts", Title: "Your price alerts", Data: lists}, nil
}

// alertList has unconfirmed alerts last and few, since strangers can add them.
func (s *Site) alertList(v *visit, h alert.Holder) (alertList, error) {
	list := alertList{Key: s.manageKey(h.ChannelID), Email: h.Email}
	alerts, err := s.Postgres.Alerts(v.ctx, alert.Query{
		ShopperID: h.ID, Before: number(v.Field("before")), Limit: alertsShown, States: []alert.State{alert.Active, alert.Resting, alert.Fired, alert.Paused},
	})
	if len(alerts) == alertsShown {
		list.Older = alerts[alertsShown-1].ID
	}
	unconfirmed, unconfirmedErr := s.Postgres.Alerts(v.ctx, alert.Unanswered(h.ID))
	rows, rowsErr := s.alertRows(v, append(alerts, unconfirmed...))
	channels, channelsErr := s.Postgres.Channels(v.ctx, h.ID)
	list.Alerts, list.Channels = rows, channels
	return list, errors.Join(err, unconfirmedErr, rowsErr, channelsErr)
}

func (s *Site) alertRows(v *visit, alerts []alert.Summary) ([]alertRow, error) {
	products, err := s.Postgres.Products(v.ctx, each(alerts, func(a alert.Summary) int64 { return a.ProductID }))
	return each(alerts, func(a alert.Summary) alertRow { return alertRow{a, products[a.ProductID].ImageURL} }), err
}

func (s *Site) manageForm(v *visit, h alert.Holder) (*page, error) {
	if v.r.PostFormValue("do") == "erase" {
		return &page{template: "farewell", Title: "Your data is deleted", Data: "Your address and all your alerts are gone."}, s.Postgres.DeleteShopper(v.ctx, h.ID)
	}
	show := func(v *visit) (*page, error) { return s.manage(v, h) }
	return form(func(v *visit) (*page, error) {
		notice, err := s.changeAlert(v, h.ID)
		if err != nil {
			return nil, err
		}
		v.Notice = notice
		return show(v)
	}, show)(v)
}

func (s *Site) changeAlert(v *visit, shopper int64) (notice string, err error) {
	switch id := number(v.Field("id")); v.r.PostFormValue("do") {
	case "start":
		_, err = s.Postgres.ReviseAlert(v.ctx, shopper, id, v.price("target_price", money.Currency(v.Field("in"))), true)
		return "The alert is on.", err
	case "pause":
		_, err = s.Postgres.ReviseAlert(v.ctx, shopper, id, "", false)
		return "The alert is paused.", err
	case "delete":
		return "The alert is deleted.", s.Postgres.DeleteAlert(v.ctx, shopper, id)
	case "disconnect":
		return "Nothing more is sent there.", s.Postgres.DeleteChannel(v.ctx, shopper, id)
	}
	return "", errNoAction
}

func each[From, To any](all []From, convert func(From) To) []To {
	converted := make([]To, len(all))
	for i, one := range all {
		converted[i] = convert(one)
	}
	return converted
}
