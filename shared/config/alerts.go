package config

// Alerts are the settings of alerts and their delivery.
type Alerts struct{}
