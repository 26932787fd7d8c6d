package upload

import (
	"context"
	"slices"

	"lowtide/shared/problem"
)

// Secrets is the vault. A secret that was never put is empty.
type Secrets interface {
	Get(ctx context.Context, name string) (map[string]string, error)
	Put(ctx context.Context, name string, secret map[string]string) error
	Delete(ctx context.Context, name string) error
}

type settingsStore interface {
	SaveFeed(ctx context.Context, retailer, name string, settings Settings) error
	// RemoveFeed forgets a feed's settings, and what it supplied.
	RemoveFeed(ctx context.Context, retailer, name string) error
}

// SaveFeed adds or changes a feed. Of its address, the database is given only the site.
func (s *Service) SaveFeed(ctx context.Context, retailer, name string, settings Settings) error {
	feeds, err := s.Store.Feeds(ctx, retailer)
	if err != nil {
		return err
	}
	feed := Feed{Retailer: retailer, Name: name}
	if at := slices.IndexFunc(feeds, func(f Feed) bool { return f.Name == name }); at >= 0 {
		feed = feeds[at]
	} else if len(feeds) >= MaxFeeds {
		return problem.Conflict.Errorf("a retailer can have %d feeds; remove one first", MaxFeeds)
	}
	if source := settings.Fetch; source != nil {
		if err := s.conceal(ctx, feed, *source); err != nil {
			return err
		}
		settings.Fetch = &Source{URL: source.Site(), Every: source.Every}
	}
	return s.Store.SaveFeed(ctx, retailer, name, settings)
}

// RemoveFeed forgets a feed and its credentials. Its listings stay, and go stale.
func (s *Service) RemoveFeed(ctx context.Context, feed Feed) error {
	if err := s.conceal(ctx, feed, Source{}); err != nil {
		return err
	}
	return s.Store.RemoveFeed(ctx, feed.Retailer, feed.Name)
}

func (f Feed) secretName() string { return "feeds/" + f.Retailer + "/" + f.Name }

// conceal keeps the address with its credentials, so that they can never be sent to another.
func (s *Service) conceal(ctx context.Context, feed Feed, source Source) error {
	switch {
	case source.URL != "":
		return s.Secrets.Put(ctx, feed.secretName(), map[string]string{
			"url": source.URL, "username": source.Username, "password": source.Password, "token": source.Token,
		})
	case feed.Fetch != nil:
		return s.Secrets.Delete(ctx, feed.secretName())
	}
	return nil
}

func (s *Service) reveal(ctx context.Context, fetch *Fetch) (found bool, err error) {
	secret, err := s.Secrets.Get(ctx, fetch.Feed.secretName())
	fetch.Source = Source{URL: secret["url"], Username: secret["username"], Password: secret["password"], Token: secret["token"], Every: fetch.Source.Every}
	return fetch.Source.URL != "", err
}
