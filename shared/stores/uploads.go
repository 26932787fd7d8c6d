package stores

import (
	"lowtide/shared/egress"
	"lowtide/shared/upload"
)

// Uploads reads feed files and reports on them.
func (s *Stores) Uploads() *upload.Service {
	return &upload.Service{
		Store: s.Postgres, Files: s.Bucket, Topic: s.Kafka, Relay: s.Relay(), Web: egress.Client(s.Settings.AllowNetworks), Secrets: s.Secrets,
	}
}
