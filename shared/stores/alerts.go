package stores

import (
	"log/slog"

	"lowtide/shared/alert"
	"lowtide/shared/egress"
	"lowtide/shared/notify"
	"lowtide/shared/ses"
)

// Notifiers returns a pool of workers for each kind of channel.
func (s *Stores) Notifiers() []notify.Pool {
	settings := s.Settings
	signer, web := s.Signer(), egress.Client(settings.AllowNetworks)
	pools := []notify.Pool{
		{Outbox: s.Postgres, Kind: alert.Push, Workers: 128, Sender: notify.Pusher{Client: web, Signer: signer, From: settings.MailFrom}},
		{Outbox: s.Postgres, Kind: alert.Webhook, Workers: 64, Sender: notify.Webhooks{Client: web}},
	}
	transport := s.mailTransport()
	if transport == nil {
		slog.Warn("mail waits, since there is neither a mail server nor a sender for SES")
		return pools
	}
	mailer := &notify.Mailer{Transport: transport, Alerts: s.Postgres, Signer: signer, From: settings.MailFrom, PublicURL: settings.PublicURL}
	return append(pools, notify.Pool{Outbox: s.Postgres, Kind: alert.Email, Workers: 16, Sender: mailer})
}

func (s *Stores) mailTransport() notify.Transport {
	switch {
	case s.Settings.SMTPURL != "":
		return notify.SMTP(s.Settings.SMTPURL)
	case s.Settings.SESRegion != "":
		return ses.Open(s.Settings.SESRegion)
	case s.Settings.MailFolder != "":
		return notify.Folder(s.Settings.MailFolder)
	}
	return nil
}
