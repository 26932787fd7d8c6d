package notify

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/wneessen/go-mail"

	"lowtide/shared/alert"
)

// Transport hands over a finished mail.
type Transport interface {
	Deliver(context.Context, *mail.Msg) error
}

// Alerts finds the alerts that a mail asks to confirm.
type Alerts interface {
	Alerts(context.Context, alert.Query) ([]alert.Summary, error)
}

// Mailer writes and sends mail.
type Mailer struct {
	Transport       Transport
	Alerts          Alerts
	Signer          alert.Signer
	From, PublicURL string
}

// letter is what the templates in letters.txt are given.
type letter struct {
	Alerts                       []alert.Summary
	News                         []alert.Hit
	More                         int
	Confirm, Manage, Unsubscribe string
}

// Send implements Sender.
func (s *Mailer) Send(ctx context.Context, m *Message) (err error) {
	grant := alert.Grant{ChannelID: m.Channel.ID}
	l := letter{Manage: s.link(alert.Manage, grant), Unsubscribe: s.link(alert.Unsubscribe, grant)}
	if news := newsOf(m.Hits); len(news) > 0 {
		l.News, l.More = news[:min(len(news), maxListed)], max(0, len(news)-maxListed)
		return s.post(ctx, m, headline(news), "news", l)
	}
	if l.Alerts, err = s.Alerts.Alerts(ctx, alert.Unanswered(m.ShopperID)); err != nil || len(l.Alerts) == 0 {
		return err
	}
	grant.First, grant.Last = l.Alerts[len(l.Alerts)-1].ID, l.Alerts[0].ID
	l.Confirm = s.link(alert.Confirm, grant)
	return s.post(ctx, m, "Confirm your price alert", "confirm", l)
}

func (s *Mailer) link(purpose alert.Purpose, grant alert.Grant) string {
	return strings.TrimRight(s.PublicURL, "/") + purpose.Path() + s.Signer.Token(purpose, grant)
}

// needsEncoding matches text that SMTP cannot carry as it is. Other text is left so, with its links unbroken.
var needsEncoding = regexp.MustCompile(`[^\n -~]|.{990}`)

func (s *Mailer) post(ctx context.Context, m *Message, subject, templateName string, l letter) error {
	var text strings.Builder
	msg := mail.NewMsg(mail.WithNoDefaultUserAgent())
	if err := errors.Join(letters.ExecuteTemplate(&text, templateName, l), msg.From(s.From), msg.To(m.Channel.Address)); err != nil {
		return err
	}
	_, domain, _ := strings.Cut(msg.GetFrom()[0].Address, "@")
	msg.SetMessageIDWithValue(m.ID + "@" + domain)
	msg.Subject(subject)
	msg.SetGenHeader("Auto-Submitted", "auto-generated")
	msg.SetGenHeaderPreformatted(mail.HeaderListUnsubscribe, "<"+l.Unsubscribe+">")
	msg.SetGenHeader(mail.HeaderListUnsubscribePost, "List-Unsubscribe=One-Click")
	encoding := mail.NoEncoding
	if needsEncoding.MatchString(text.String()) {
		encoding = mail.EncodingQP
	}
	msg.SetBodyString(mail.TypeTextPlain, strings.ReplaceAll(text.String(), "\n", "\r\n"), mail.WithPartEncoding(encoding))
	return s.Transport.Deliver(ctx, msg)
}

// Folder keeps mail as .eml files, named by message ID, so a repeat replaces the first.
type Folder string

// Deliver implements Transport. A file has its name only once it is whole.
func (f Folder) Deliver(_ context.Context, msg *mail.Msg) error {
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return err
	}
	id, _, _ := strings.Cut(strings.TrimPrefix(msg.GetMessageID(), "<"), "@")
	draft := filepath.Join(string(f), "."+id+".tmp")
	if err := msg.WriteToFile(draft); err != nil {
		return err
	}
	return os.Rename(draft, filepath.Join(string(f), id+".eml"))
}
