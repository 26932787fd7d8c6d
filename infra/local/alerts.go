package local

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"lowtide/infra/local/services"
)

// settleAlerts gives alerts what the settings leave out: this address, a kept secret and a mail folder.
func settleAlerts(running *services.Services, url string) (err error) {
	settings := &running.Settings
	settings.PublicURL = cmp.Or(settings.PublicURL, url)
	settings.MailFolder = cmp.Or(settings.MailFolder, filepath.Join(running.Data, "mail"))
	if settings.SigningSecret == "" {
		if settings.SigningSecret, err = running.Secret("signing-secret"); err != nil {
			return err
		}
	}
	return errors.Join(os.MkdirAll(settings.MailFolder, 0o700), settings.CheckAlerts())
}
