package config

// Crawl are the settings of scraping and link checks.
type Crawl struct{}
