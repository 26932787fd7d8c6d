package stores

import (
	"context"
	"log/slog"

	"lowtide/shared/login"
)

// NoticeRestore sets PostgreSQL apart from its former self, if it is known to have been restored or
// if history has a listing that it never made.
func (s *Stores) NoticeRestore(ctx context.Context, known bool) error {
	last, err := s.ClickHouse.LastListing(ctx)
	if err != nil {
		return err
	}
	given, err := s.Postgres.HasGivenOut(ctx, last)
	if err != nil || given && !known {
		return err
	}
	slog.WarnContext(ctx, "PostgreSQL has been restored, so its IDs move ahead and the cache starts afresh")
	return s.Postgres.AfterRestore(ctx, last)
}

// AdmitBrowser gives the Chromium task its role in PostgreSQL, with the login that the proxy has for it.
func (s *Stores) AdmitBrowser(ctx context.Context) error {
	var as login.Login
	if err := s.own.Password(s.Settings.BrowserLoginARN)(ctx, "", &as); err != nil {
		return err
	}
	return s.Postgres.AdmitBrowser(ctx, as.User, as.Password)
}
