package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/schollz/progressbar/v3"

	"lowtide/shared/api"
	"lowtide/shared/client"
	"lowtide/shared/upload"
)

type feedPush struct {
	File string `arg:"" type:"existingfile" help:"The feed file."`
	asRetailer
	Feed string `placeholder:"NAME" help:"Which of its feeds, if not the default one."`
	Wait bool   `help:"Return when every row is applied, and print the report."`
	output
}

func (c *feedPush) Run(ctx context.Context, server client.Client) error {
	server = c.use(server)
	key, err := c.upload(ctx, server)
	if err != nil {
		return err
	}
	if !c.Wait {
		return c.show(map[string]string{"key": key, "report": upload.ReportKey(key)}, func() {
			fmt.Printf("Uploaded %s\nIts report will be %s\n", key, upload.ReportKey(key))
		})
	}
	bar := progressBar("applying", -1)
	report, err := server.Await(ctx, key, func(r upload.Report) {
		if r.Rows > 0 {
			bar.ChangeMax64(r.Rows)
		}
		_ = bar.Set64(r.Total())
	})
	_ = bar.Finish()
	if err != nil {
		return err
	}
	if err := c.show(report, func() { printReport(report) }); err != nil || report.Refusal == nil {
		return err
	}
	return refusedFeed(c.File, *report.Refusal)
}

func (c *feedPush) upload(ctx context.Context, server client.Client) (string, error) {
	file, size, err := openFeed(c.File)
	if err != nil {
		return "", err
	}
	defer file.Close()
	bar := progressBar("uploading", size, progressbar.OptionShowBytes(true))
	defer func() { _ = bar.Finish() }()
	return server.Upload(ctx, api.NewUpload{Retailer: c.Retailer, Feed: c.Feed, Filename: filepath.Base(c.File)}, io.TeeReader(file, bar), size)
}

func openFeed(path string) (*os.File, int64, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return nil, 0, fmt.Errorf("%s is not a file; save the feed as one first", path)
	}
	file, err := os.Open(path)
	return file, info.Size(), err
}
