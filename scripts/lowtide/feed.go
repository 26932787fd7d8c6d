package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"lowtide/shared/client"
	"lowtide/shared/feed"
)

type feedCommands struct {
	Feed feedCommand `cmd:"" help:"Upload, check and set up product feeds."`
	Key  keyCommand  `cmd:"" help:"Make, list and revoke API keys."`
}

type feedCommand struct {
	Push    feedPush    `cmd:"" help:"Upload a feed file."`
	Check   feedCheck   `cmd:"" help:"Show what a feed file would give. Needs no server."`
	Uploads feedUploads `cmd:"" help:"List recent uploads."`
	Report  feedReport  `cmd:"" help:"Show what became of an upload, or its rejected rows."`
	Approve feedApprove `cmd:"" help:"Delist what a waiting upload lacks."`
	Decline feedDecline `cmd:"" help:"Keep what a waiting upload lacks."`
	Set     feedSet     `cmd:"" help:"Add or change a feed: its kind, its columns, its address."`
	List    feedList    `cmd:"" help:"List a retailer's feeds."`
	Fetch   feedFetch   `cmd:"" help:"Fetch a feed from its address now."`
	Remove  feedRemove  `cmd:"" help:"Remove a feed. Its listings stay, and go stale."`
}

// withKey is the flag of a command that a retailer can run with its own key.
type withKey struct {
	Key string `env:"LOWTIDE_KEY" placeholder:"KEY" help:"The retailer's key, in place of the admin token."`
}

func (w withKey) use(server client.Client) client.Client {
	server.Token = cmp.Or(w.Key, server.Token)
	return server
}

type asRetailer struct {
	Retailer string `required:"" placeholder:"ID" help:"Whose feed it is."`
	withKey
}

type withMapping struct {
	Map []string `sep:"none" placeholder:"FIELD=COLUMN" help:"The column that holds a field; repeat it for each. Also takes a JSON object, or a file with one."`
}

// mapping is nil if the flag was not given.
func (w withMapping) mapping() (feed.Mapping, error) {
	if len(w.Map) == 0 {
		return nil, nil
	}
	mapping := feed.Mapping{}
	for _, text := range w.Map {
		if !strings.HasPrefix(strings.TrimSpace(text), "{") {
			if field, column, isPair := strings.Cut(text, "="); isPair {
				mapping[strings.TrimSpace(field)] = column
				continue
			}
			content, err := os.ReadFile(text)
			if err != nil {
				return nil, fmt.Errorf("--map takes FIELD=COLUMN, a JSON object or a file: %w", err)
			}
			text = strings.TrimPrefix(string(content), "\uFEFF")
		}
		if err := json.Unmarshal([]byte(text), &mapping); err != nil {
			return nil, fmt.Errorf(`--map needs a JSON object such as {"price": "Our rate"}: %w`, err)
		}
	}
	return mapping, nil
}
