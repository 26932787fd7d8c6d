package config

import (
	"errors"
	"fmt"
	"net/mail"
	"net/url"
	"slices"
	"time"
)

// Alerts are the settings of alerts and their delivery.
type Alerts struct {
	AlertWindow   time.Duration `env:"ALERT_WINDOW" envDefault:"60s" doc:"How often alerts are checked; at least 1s"`
	PublicURL     string        `env:"PUBLIC_URL" doc:"Where shoppers reach Lowtide, for the links in mail. lowtide up uses its own address"`
	SigningSecret string        `env:"SIGNING_SECRET" doc:"Signs shoppers' links and Web Push messages; at least 16 characters. lowtide up makes and keeps one"`
	MailFrom      string        `env:"MAIL_FROM" envDefault:"Lowtide <alerts@lowtide.localhost>" doc:"The sender of mail"`
	SMTPURL       string        `env:"SMTP_URL" doc:"Send mail through smtp://user:password@host:587 or smtps://…"`
	SESRegion     string        `env:"SES_REGION" doc:"Send mail through Amazon SES in this region"`
	MailFolder    string        `env:"MAIL_FOLDER" doc:"Without SMTP or SES, write mail here as .eml files. lowtide up uses mail/ under --data"`
}

// CheckAlerts says what would keep notifications from being sent.
func (a Alerts) CheckAlerts() error {
	const shortestSecret = 16
	_, fromErr := mail.ParseAddress(a.MailFrom)
	var faults []error
	for _, rule := range []struct {
		broken  bool
		message string
	}{
		{a.AlertWindow < time.Second, "ALERT_WINDOW must be at least 1s"},
		{!hasScheme(a.PublicURL, "http", "https"), "PUBLIC_URL must be an address such as https://prices.example.com"},
		{len(a.SigningSecret) < shortestSecret, "SIGNING_SECRET must have at least 16 characters"},
		{fromErr != nil, "MAIL_FROM must be an address such as Lowtide <alerts@example.com>"},
		{a.SMTPURL != "" && !hasScheme(a.SMTPURL, "smtp", "smtps"), "SMTP_URL must be an address such as smtp://user:password@host:587"},
	} {
		if rule.broken {
			faults = append(faults, fmt.Errorf("%s%s", Prefix, rule.message))
		}
	}
	return errors.Join(faults...)
}

func hasScheme(address string, schemes ...string) bool {
	parsed, err := url.Parse(address)
	return err == nil && parsed.Host != "" && slices.Contains(schemes, parsed.Scheme)
}
