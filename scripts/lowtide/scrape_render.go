package main

import (
	"context"
	"os"

	"lowtide/shared/browser"
	"lowtide/shared/config"
	"lowtide/shared/crawl"
	"lowtide/shared/launch"
	"lowtide/shared/stores"
)

// renderCommand is the browser task, on Fargate and under `lowtide up` alike.
type renderCommand struct {
	Retailer string `arg:"" help:"The shop."`
	Claim    int64  `arg:"" help:"The claim under which its run was handed over."`
	Child    bool   `help:"Read the settings from standard input, and stop when that closes."`
}

func (c *renderCommand) Run(ctx context.Context) error {
	settings, err := config.Load()
	if c.Child {
		ctx, settings, err = launch.Inherit(ctx, os.Stdin)
	}
	if err != nil {
		return err
	}
	clients, err := stores.Open(ctx, settings)
	if err != nil {
		return err
	}
	defer clients.Close()
	crawler, err := clients.Crawler(ctx, nil)
	if err != nil {
		return err
	}
	return crawler.RenderBatch(ctx, c.Retailer, c.Claim, func(ctx context.Context) (crawl.Renderer, func(), error) {
		return browser.NewRenderer(ctx, browser.Options{Program: settings.Chromium, NoSandbox: settings.ChromiumNoSandbox}, crawler.Web.UserAgent)
	})
}
