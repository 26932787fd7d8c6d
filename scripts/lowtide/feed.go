package main

import (
	"cmp"

	"lowtide/shared/client"
)

type feedCommands struct {
	Feed feedCommand `cmd:"" help:"Upload and check product feeds."`
	Key  keyCommand  `cmd:"" help:"Make, list and revoke API keys."`
}

type feedCommand struct {
	Push  feedPush  `cmd:"" help:"Upload a feed file."`
	Check feedCheck `cmd:"" help:"Show what a feed file would give. Needs no server."`
}

// asRetailer are the flags of a command that a retailer can run with its own key.
type asRetailer struct {
	Retailer string `required:"" placeholder:"ID" help:"Whose feed it is."`
	Key      string `env:"LOWTIDE_KEY" placeholder:"KEY" help:"The retailer's key, in place of the admin token."`
}

func (a asRetailer) use(server client.Client) client.Client {
	server.Token = cmp.Or(a.Key, server.Token)
	return server
}
