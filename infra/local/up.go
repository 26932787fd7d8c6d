// Package local plays AWS on one machine: it starts the services and fires the template's triggers.
package local

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"

	"lowtide/infra/local/demo"
	"lowtide/infra/local/services"
	"lowtide/infra/local/triggers"
	"lowtide/shared/config"
)

// Options are those of `lowtide up`.
type Options struct {
	Data, Listen string
	Demo         bool
	Out          io.Writer
}

// Up runs all of Lowtide until the context ends.
func Up(ctx context.Context, settings config.Settings, options Options) error {
	door, err := openDoor(options.Listen)
	if err != nil {
		return err
	}
	defer door.close()
	defer triggers.ShareProcess()()

	running, err := services.Start(ctx, options.Data, settings)
	if err != nil {
		return err
	}
	defer running.Stop()

	c := &cloud{services: running, gateway: http.NewServeMux()}
	defer c.wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	if err := settle(ctx, running, door.url, options.Demo); err != nil {
		return err
	}
	own, err := c.connect(ctx)
	if err != nil {
		return err
	}
	if err := running.Prepare(ctx, own); err != nil {
		return err
	}
	if err := own.NoticeRestore(ctx, false); err != nil {
		return err
	}
	sign := signpost{services: running, url: door.url, givenToken: settings.AdminToken != ""}
	if options.Demo {
		c.gateway.Handle(demo.PictureRoute, demo.Pictures())
		err = demo.Stock(ctx, own, running.Data)
	} else {
		sign.wasDemo, err = demo.Retire(ctx, own)
	}
	if err != nil {
		return err
	}
	if err := c.deploy(ctx); err != nil {
		return err
	}
	if options.Demo {
		if sign.example, err = demo.Example(ctx, own); err != nil {
			return fmt.Errorf("load the demo: %w", err)
		}
	}
	defer os.Remove(sign.envFile())
	if err := errors.Join(makeDropFolders(ctx, running.Folder, own), sign.writeEnv()); err != nil {
		return err
	}
	door.admit(withDropFolders(c.gateway, running.Folder, own))
	sign.print(options.Out)
	return door.wait(ctx)
}
