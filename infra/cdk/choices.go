package main

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"go.yaml.in/yaml/v3"
)

// choices are one size's entry in infra/aws.yaml.
type choices struct {
	Country        string `yaml:"Country"`
	MailFrom       string `yaml:"MailFrom"`
	AlarmEmail     string `yaml:"AlarmEmail"`
	Domain         string `yaml:"Domain"`
	CertificateArn string `yaml:"CertificateArn"`
	CrawlerContact string `yaml:"CrawlerContact"`
	ProxiesArn     string `yaml:"ProxiesArn"`

	ClickHouseURL      string `yaml:"ClickHouseUrl"`
	ClickHouseLoginArn string `yaml:"ClickHouseLoginArn"`

	Paused             bool     `yaml:"Paused"`
	Zones              []string `yaml:"Zones"`
	PostgresSnapshot   string   `yaml:"PostgresSnapshot"`
	ClickHouseSnapshot string   `yaml:"ClickHouseSnapshot"`
}

func readChoices(path string) (map[string]choices, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var chosen map[string]choices
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&chosen); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, name := range slices.Sorted(maps.Keys(chosen)) {
		if err := chosen[name].check(name); err != nil {
			return nil, fmt.Errorf("%s: %s: %w", path, name, err)
		}
	}
	return chosen, nil
}

func (c choices) check(sizeName string) error {
	at := slices.IndexFunc(sizes, func(s size) bool { return s.name == sizeName })
	switch {
	case at < 0:
		return errors.New("infra/cdk/sizes.go has no such size")
	case (c.Domain == "") != (c.CertificateArn == ""):
		return errors.New("give both Domain and CertificateArn, or neither")
	case (c.ClickHouseURL == "") != (c.ClickHouseLoginArn == ""):
		return errors.New("give both ClickHouseUrl and ClickHouseLoginArn, or neither")
	case len(c.Zones) != 0 && len(c.Zones) != int(sizes[at].zones):
		return fmt.Errorf("give %v Zones, or none", sizes[at].zones)
	}
	return nil
}
