package local

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"lowtide/infra/local/demo"
	"lowtide/infra/local/services"
)

const adminTokenFile = "admin-token"

// settle gives the functions what a deployment would, where the settings leave it out: their own
// address, kept secrets, and folders in place of SES and Secrets Manager.
func settle(ctx context.Context, running *services.Services, url string, withDemo bool) (err error) {
	s := &running.Settings
	s.PublicURL = cmp.Or(s.PublicURL, url)
	s.MailFolder = cmp.Or(s.MailFolder, filepath.Join(running.Data, "mail"))
	s.SecretsFolder = cmp.Or(s.SecretsFolder, filepath.Join(running.Data, "secrets"))
	if s.BrowserProgram == "" {
		if s.BrowserProgram, err = os.Executable(); err != nil {
			return err
		}
	}
	for file, secret := range map[string]*string{adminTokenFile: &s.AdminToken, "signing-secret": &s.SigningSecret} {
		if *secret == "" {
			if *secret, err = running.Secret(file); err != nil {
				return err
			}
		}
	}
	if withDemo {
		s.DemoHost, err = demo.Serve(ctx, s.PublicURL)
	}
	return errors.Join(err, os.MkdirAll(s.MailFolder, 0o700), s.CheckAlerts())
}
