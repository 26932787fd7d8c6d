package config

import (
	"errors"
	"net/url"
	"slices"
	"strings"
)

// Crawl are the settings of scraping and link checks.
type Crawl struct {
	CrawlerContact string  `env:"CRAWLER_CONTACT" doc:"A web or mail address at which shops can reach you. It goes into the crawler's user agent"`
	Proxies        Proxies `env:"PROXIES" doc:"Proxies that all scraping and link checks take turns through, as http://, https:// or socks5://user:password@host:port with commas between"`
	ProxiesARN     string  `env:"PROXIES_ARN" doc:"A secret with those proxies, which is read again every two minutes"`
	LinkChecks     bool    `env:"LINK_CHECKS" envDefault:"true" doc:"false stops the checking of offers' links"`

	Chromium          string `env:"CHROMIUM" doc:"Chromium's path; by default it is looked for on the PATH"`
	ChromiumNoSandbox bool   `env:"CHROMIUM_NO_SANDBOX" doc:"true where Chromium's own sandbox cannot work, as on Fargate"`

	BrowserTasks          int      `env:"BROWSER_TASKS" envDefault:"4" doc:"How many shops can have a Chromium at once"`
	BrowserProgram        string   `env:"BROWSER_PROGRAM" doc:"The lowtide program that renders pages as a child process. lowtide up gives its own"`
	BrowserTask           string   `env:"BROWSER_TASK" doc:"The task definition that renders pages on Fargate, in place of a child process"`
	BrowserCluster        string   `env:"BROWSER_CLUSTER" doc:"The ECS cluster for that task"`
	BrowserSubnets        []string `env:"BROWSER_SUBNETS" doc:"Its subnets, with commas between"`
	BrowserSecurityGroups []string `env:"BROWSER_SECURITY_GROUPS" doc:"Its security groups, with commas between"`
}

// Proxies are addresses that may hold passwords, so no error quotes them.
type Proxies []url.URL

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Proxies) UnmarshalText(text []byte) error {
	for entry := range strings.FieldsSeq(strings.ReplaceAll(string(text), ",", " ")) {
		address, err := url.Parse(entry)
		if err != nil || address.Hostname() == "" || !slices.Contains([]string{"http", "https", "socks5"}, address.Scheme) {
			return errors.New("each of " + Prefix + "PROXIES must be an http://, https:// or socks5:// address, with any password percent-encoded")
		}
		*p = append(*p, *address)
	}
	return nil
}

// MarshalText implements encoding.TextMarshaler.
func (p Proxies) MarshalText() (text []byte, _ error) {
	for _, address := range p {
		text = append(text, address.String()+","...)
	}
	return text, nil
}
