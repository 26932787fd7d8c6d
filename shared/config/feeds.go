package config

// Feeds are the settings of feed uploads and fetches.
type Feeds struct{}
