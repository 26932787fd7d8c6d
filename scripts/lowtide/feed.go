package main

type feedCommands struct {
	Feed feedCommand `cmd:"" help:"Upload and check product feeds."`
}

type feedCommand struct {
	Push  feedPush  `cmd:"" help:"Upload a feed file."`
	Check feedCheck `cmd:"" help:"Show what a feed file would give. Needs no server."`
}
