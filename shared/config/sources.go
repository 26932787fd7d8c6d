package config

// Sources are the settings of the APIs that are polled.
type Sources struct {
	SecretsFolder string `env:"SECRETS_FOLDER" doc:"Keep sources' credentials in this folder, not in Secrets Manager. lowtide up uses secrets/ under its data folder."`
	SecretsPrefix string `env:"SECRETS_PREFIX" envDefault:"lowtide/sources/" doc:"What the names of sources' secrets start with in Secrets Manager."`
	DemoHost      string `env:"DEMO_HOST" doc:"The host and port of the demo's simulated shops, which sources may reach though it is private. lowtide up --demo sets it."`
}
