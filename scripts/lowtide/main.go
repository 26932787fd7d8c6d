// Command lowtide runs Lowtide on one machine, and operates it anywhere.
package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"lowtide/shared/client"
)

type commands struct {
	Up       upCommand       `cmd:"" help:"Run all of Lowtide on this machine."`
	Retailer retailerCommand `cmd:"" help:"Register and list shops."`
	feedCommands
	Page    pageCommand    `cmd:"" help:"Try out reading a shop's pages."`
	Source  sourceCommand  `cmd:"" help:"Poll partner and affiliate APIs."`
	Compare compareCommand `cmd:"" help:"Show where a product is cheapest."`
	scrapeCommands
	catalogueCommands
	alertCommands
	Review reviewCommand `cmd:"" help:"Decide doubtful prices and matches."`
	matchCommands
	operationCommands
	DLQ dlqCommand `cmd:"" name:"dlq" help:"List, replay and discard dead letters."`
}

const description = `Lowtide compares prices across shops.

Commands that need a server use LOWTIDE_URL and LOWTIDE_ADMIN_TOKEN. Without them, they find the one that "lowtide up" started in this folder.`

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// A second signal is not caught, and so ends the program at once.
	context.AfterFunc(ctx, stop)
	if len(os.Args) == 1 {
		os.Args = append(os.Args, "--help")
	}
	parsed := kong.Parse(&commands{},
		kong.Name("lowtide"), kong.Description(description), kong.ShortUsageOnError(),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Vars{"listen": defaultListen},
		kong.BindTo(ctx, (*context.Context)(nil)), kong.BindToProvider(findServer))
	err := parsed.Run()
	if client.HasStatus(err, http.StatusUnauthorized) {
		err = fmt.Errorf("%w; set LOWTIDE_ADMIN_TOKEN or, as a retailer, LOWTIDE_KEY", err)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "lowtide:", err)
		os.Exit(1)
	}
}
