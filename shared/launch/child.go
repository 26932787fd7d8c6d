// Package launch starts `lowtide render`: as a task on Fargate, or as a child process.
package launch

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"

	"lowtide/shared/browser/profile"
	"lowtide/shared/config"
)

// Child implements crawl.Launcher on one machine.
type Child struct {
	Settings config.Settings
	// deaths has why each child that failed lately did so.
	deaths sync.Map
}

// Launch gives the child its settings on standard input, and keeps that open so that it can tell when its parent is gone.
func (c *Child) Launch(_ context.Context, retailer string, token int64) (string, error) {
	if c.Settings.BrowserProgram == "" {
		return "", errors.New("neither LOWTIDE_BROWSER_TASK nor LOWTIDE_BROWSER_PROGRAM is set")
	}
	var complaints bytes.Buffer
	command := exec.Command(c.Settings.BrowserProgram, "render", "--child", retailer, strconv.FormatInt(token, 10))
	command.Stderr = &complaints
	input, err := command.StdinPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return "", err
	}
	task := fmt.Sprint("process ", command.Process.Pid)
	c.deaths.Delete(task)
	go func() {
		defer profile.Sweep()
		// If the child cannot take them it has ended, and Wait says why.
		_ = json.NewEncoder(input).Encode(c.Settings)
		if err := command.Wait(); err != nil {
			lastLine := strings.TrimSpace(complaints.String())
			lastLine = lastLine[strings.LastIndex(lastLine, "\n")+1:]
			c.deaths.Store(task, strings.TrimSpace(fmt.Sprintf("it ended with %v. %s", err, lastLine)))
			time.AfterFunc(time.Hour, func() { c.deaths.Delete(task) })
		}
	}()
	return task, nil
}

// Fate implements crawl.Launcher.
func (c *Child) Fate(_ context.Context, task string) (stopped bool, reason string) {
	death, stopped := c.deaths.Load(task)
	reason, _ = death.(string)
	return stopped, reason
}

// Inherit is the child's side of Launch. The context that it returns ends with the parent.
func Inherit(ctx context.Context, input io.Reader) (_ context.Context, settings config.Settings, err error) {
	err = json.NewDecoder(input).Decode(&settings)
	ctx, orphaned := context.WithCancel(ctx)
	go func() {
		defer orphaned()
		_, _ = io.Copy(io.Discard, input)
	}()
	return ctx, settings, err
}
