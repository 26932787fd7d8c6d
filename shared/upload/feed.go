package upload

import (
	"net/url"
	"time"

	"lowtide/shared/feed"
	"lowtide/shared/offer"
	"lowtide/shared/problem"
	"lowtide/shared/retailer"
)

// DefaultFeed is the feed that every retailer has. Its mapping is the retailer's.
const DefaultFeed = "default"

// MaxFeeds is how many feeds a retailer can have.
const MaxFeeds = 100

// Feed is one of a retailer's series of files.
type Feed struct {
	Retailer string `json:"retailer"`
	Name     string `json:"name"`
	Partial  bool   `json:"partial" doc:"A partial feed delists nothing that it leaves out"`
	// Mapping is nil in a feed that uses the retailer's.
	Mapping feed.Mapping `json:"mapping,omitzero"`
	Fetch   *FetchStatus `json:"fetch,omitempty"`
}

// Folder is the feed's prefix in the bucket.
func (f Feed) Folder() string {
	if f.Name == DefaultFeed {
		return Incoming + f.Retailer + "/"
	}
	return Incoming + f.Retailer + "/" + f.Name + "/"
}

// FetchStatus is all that may be shown of a Source. Its path and query stay out, as they often hold a key.
type FetchStatus struct {
	Site      string     `json:"site"`
	Every     string     `json:"every"`
	FetchedAt *time.Time `json:"fetched_at"`
	NextAt    time.Time  `json:"next_at"`
	Result    string     `json:"result,omitempty" doc:"uploaded, unchanged, or why the last fetch failed"`
}

// Source is an address that a feed is fetched from. All of it is secret.
type Source struct {
	URL      string `json:"url" maxLength:"4096" doc:"Empty ends the fetching"`
	Username string `json:"username,omitempty" maxLength:"1024"`
	Password string `json:"password,omitempty" maxLength:"1024"`
	Token    string `json:"token,omitempty" maxLength:"4096" doc:"Sent as Authorization: Bearer"`
	Every    string `json:"every,omitempty" doc:"From 5m to 24h; by default 1h"`
}

// Interval is the time between fetches.
func (s Source) Interval() time.Duration {
	if s.Every == "" {
		return time.Hour
	}
	every, _ := time.ParseDuration(s.Every) // Validate refuses the zero that a failure gives.
	return every
}

// Site is the address's scheme and host, or empty if it has none.
func (s Source) Site() string {
	address, err := url.Parse(s.URL)
	if err != nil || address.Hostname() == "" || !offer.IsWebAddress(s.URL) {
		return ""
	}
	return address.Scheme + "://" + address.Host
}

// Settings change a feed. What they leave out stays as it is.
type Settings struct {
	Partial *bool        `json:"partial,omitempty"`
	Mapping feed.Mapping `json:"mapping,omitzero" required:"false" doc:"An empty one means the usual column names"`
	Fetch   *Source      `json:"fetch,omitempty" doc:"Replaces the address and its credentials together"`
}

// Validate says, without quoting a secret, why a feed of some name cannot have these settings.
func (s Settings) Validate(name string) error {
	if err := s.Mapping.Validate(); err != nil {
		return problem.Invalid.Errorf("the mapping cannot be used: %v", err)
	}
	switch source := s.Fetch; {
	case !retailer.IsName(name):
		return problem.Invalid.Errorf("a feed's name must be 1 to 63 letters, digits, dots, hyphens or underscores, starting with a letter or digit")
	case source == nil || *source == Source{}:
	case source.Site() == "":
		return problem.Invalid.Errorf("give the feed's whole address, starting with https:// or http://, together with its credentials and interval")
	case source.Interval() < 5*time.Minute || source.Interval() > 24*time.Hour:
		return problem.Invalid.Errorf("the interval must be from 5m to 24h, such as 30m or 6h")
	case source.Token != "" && source.Username+source.Password != "":
		return problem.Invalid.Errorf("give a token or a user name and password, not both")
	}
	return nil
}
