package stores

import (
	"lowtide/shared/alert"
	"lowtide/shared/egress"
	"lowtide/shared/notify"
	"lowtide/shared/ses"
)

// Notifiers returns a pool of workers for each kind of channel.
func (s *Stores) Notifiers() []notify.Pool {
	settings := s.Settings
	signer, web := s.Signer(), egress.Client(settings.AllowNetworks)
	mailer := &notify.Mailer{Transport: s.mailTransport(), Alerts: s.Postgres, Signer: signer, From: settings.MailFrom, PublicURL: settings.PublicURL}
	return []notify.Pool{
		{Outbox: s.Postgres, Kind: alert.Email, Workers: 16, Sender: mailer},
		{Outbox: s.Postgres, Kind: alert.Push, Workers: 128, Sender: notify.Pusher{Client: web, Signer: signer, From: settings.MailFrom}},
		{Outbox: s.Postgres, Kind: alert.Webhook, Workers: 64, Sender: notify.Webhooks{Client: web}},
	}
}

func (s *Stores) mailTransport() notify.Transport {
	switch {
	case s.Settings.SMTPURL != "":
		return notify.SMTP(s.Settings.SMTPURL)
	case s.Settings.SESRegion != "":
		return ses.Open(s.Settings.SESRegion)
	}
	return notify.Folder(s.Settings.MailFolder)
}
