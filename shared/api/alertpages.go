package api

import (
	"context"
	_ "embed"
	"errors"
	"html/template"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"lowtide/shared/alert"
	"lowtide/shared/problem"
)

const (
	alertsOnPage = 200
	maxFormBytes = 16 << 10
)

//go:embed alertpages.html
var alertPageText string

var alertPageTemplate = template.Must(template.New("").Parse(alertPageText))

// alertPage is what alertpages.html shows.
type alertPage struct {
	Heading, Notice string
	// OffersStop adds the button that unsubscribes.
	OffersStop bool
	// Key is set on the page that lists alerts. Older is the cursor of the next such page.
	Key      string
	Older    int64
	Alerts   []alert.Summary
	Channels []alert.Channel
}

type pageHandler func(*http.Request, visitor) (alertPage, error)

// alertPages are what the links in mail lead to. Mail scanners fetch links, so no GET stops or deletes anything.
func (s *server) alertPages() {
	s.linkRoute(http.MethodGet, alert.Confirm, s.confirmPage)
	s.linkRoute(http.MethodPost, alert.Confirm, s.confirmPage)
	s.linkRoute(http.MethodGet, alert.Manage, func(r *http.Request, v visitor) (alertPage, error) { return s.managePage(r, v, "") })
	s.linkRoute(http.MethodPost, alert.Manage, s.manageForm)
	s.linkRoute(http.MethodGet, alert.Unsubscribe, func(*http.Request, visitor) (alertPage, error) {
		return alertPage{Heading: "Stop your price alerts?", OffersStop: true}, nil
	})
	s.linkRoute(http.MethodPost, alert.Unsubscribe, func(r *http.Request, v visitor) (alertPage, error) {
		return alertPage{Heading: "You are unsubscribed", Notice: "All your alerts have stopped."}, s.Postgres.Unsubscribe(r.Context(), v.id)
	})
}

func alertPagePath(purpose alert.Purpose) string { return "/alerts/" + string(purpose) + "/" }

func isAlertPage(path string) bool {
	return slices.ContainsFunc([]alert.Purpose{alert.Confirm, alert.Manage, alert.Unsubscribe}, func(purpose alert.Purpose) bool {
		return strings.HasPrefix(path, alertPagePath(purpose))
	})
}

func (s *server) linkRoute(method string, purpose alert.Purpose, handle pageHandler) {
	pattern := method + " " + alertPagePath(purpose) + "{token}"
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
		var page alertPage
		v, err := s.admit(r.Context(), purpose, r.PathValue("token"))
		if err == nil {
			page, err = handle(r, v)
		}
		status := http.StatusOK
		if err != nil {
			failure, _ := errors.AsType[huma.StatusError](explain(r.Context(), pattern, err))
			status, page.Heading, page.Notice = failure.GetStatus(), "That did not work", "Sorry, "+failure.Error()+"."
		}
		// The address is the key, so it must reach no cache and no other site.
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'")
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(status)
		_ = alertPageTemplate.Execute(w, page)
	})
}

func (s *server) confirmPage(r *http.Request, v visitor) (alertPage, error) {
	if r.Method == http.MethodHead {
		return alertPage{}, nil
	}
	confirmed, err := s.Postgres.ConfirmAlerts(r.Context(), v.id, v.Email, v.Grant)
	if err != nil {
		return alertPage{}, err
	}
	if !confirmed {
		return s.managePage(r, v, "This link has nothing left to confirm.")
	}
	return s.managePage(r, v, "Confirmed. We will write when it is time to buy.")
}

// managePage lists unconfirmed alerts last and few, since strangers can add them.
func (s *server) managePage(r *http.Request, v visitor, notice string) (page alertPage, err error) {
	ctx := r.Context()
	page = alertPage{Heading: "Your price alerts", Notice: notice, Key: s.signer().Token(alert.Manage, alert.Grant{ChannelID: v.ChannelID})}
	before, _ := strconv.ParseInt(r.URL.Query().Get("before"), 10, 64)
	if page.Alerts, err = s.Postgres.Alerts(ctx, alert.Query{
		ShopperID: v.id, Before: before, Limit: alertsOnPage, States: []alert.State{alert.Active, alert.Resting, alert.Fired, alert.Paused},
	}); err != nil {
		return alertPage{}, err
	}
	if len(page.Alerts) == alertsOnPage {
		page.Older = page.Alerts[alertsOnPage-1].ID
	}
	unconfirmed, alertsErr := s.Postgres.Alerts(ctx, alert.Unanswered(v.id))
	channels, err := s.Postgres.Channels(ctx, v.id)
	page.Alerts, page.Channels = append(page.Alerts, unconfirmed...), channels
	return page, errors.Join(alertsErr, err)
}

func (s *server) manageForm(r *http.Request, v visitor) (alertPage, error) {
	if r.PostFormValue("do") == "erase" {
		return alertPage{Heading: "Your data is deleted", Notice: "Your address and all your alerts are gone."}, s.Postgres.DeleteShopper(r.Context(), v.id)
	}
	id, _ := strconv.ParseInt(r.PostFormValue("id"), 10, 64)
	notice, failure := s.act(r.Context(), v.id, r.PostFormValue("do"), id, r.PostFormValue("target_price"))
	page, err := s.managePage(r, v, notice)
	return page, errors.Join(failure, err)
}

func (s *server) act(ctx context.Context, shopper int64, action string, id int64, targetPrice string) (notice string, err error) {
	switch action {
	case "start":
		_, err = s.Postgres.ReviseAlert(ctx, shopper, id, targetPrice, true)
		return "The alert is on.", err
	case "pause":
		_, err = s.Postgres.ReviseAlert(ctx, shopper, id, "", false)
		return "The alert is paused.", err
	case "delete":
		return "The alert is deleted.", s.Postgres.DeleteAlert(ctx, shopper, id)
	case "disconnect":
		return "Nothing more is sent there.", s.Postgres.DeleteChannel(ctx, shopper, id)
	}
	return "", problem.Invalid.Errorf("the form did not say what to do")
}
