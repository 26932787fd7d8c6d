// Package browser runs Chromium, and renders pages in one that has no network of its own.
package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"

	"github.com/chromedp/chromedp"

	"lowtide/shared/browser/profile"
)

// ErrMissing means that Chromium is not installed.
var ErrMissing = errors.New("there is no Chromium on this machine; run Lowtide's `setup.sh --chromium`, or set LOWTIDE_CHROMIUM to its path")

var usualPlaces = []string{
	"chromium", "chromium-browser", "google-chrome", "google-chrome-stable",
	"/Applications/Chromium.app/Contents/MacOS/Chromium", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
}

// Find returns the path of the named program or, with no name, of the Chromium that is installed.
func Find(name string) (string, error) {
	places := usualPlaces
	if name != "" {
		places = []string{name}
	}
	for _, place := range places {
		if path, err := exec.LookPath(place); err == nil {
			return path, nil
		}
	}
	return "", ErrMissing
}

// Options say how Chromium is started.
type Options struct {
	// Program is what Find is given.
	Program string
	// NoSandbox is for containers in which Chromium's own cannot work. Root never has one.
	NoSandbox bool
	More      []chromedp.ExecAllocatorOption
}

// Start runs a headless Chromium with an empty profile and none of this process's secrets, and
// returns the context of its first tab.
func Start(ctx context.Context, options Options) (tab context.Context, stop func(), err error) {
	path, err := Find(options.Program)
	if err != nil {
		return nil, nil, err
	}
	folder, removeFolder, err := profile.New()
	if err != nil {
		return nil, nil, err
	}
	flags := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.UserDataDir(folder), chromedp.NoInheritEnv, chromedp.Env("PATH="+os.Getenv("PATH"), "HOME="+folder, "TMPDIR="+folder),
	}, options.More)
	if options.NoSandbox {
		flags = append(flags, chromedp.NoSandbox)
	}
	allocator, release := chromedp.NewExecAllocator(ctx, flags...)
	tab, closeTab := chromedp.NewContext(allocator)
	stop = func() {
		closeTab()
		release()
		removeFolder()
	}
	if err := chromedp.Do(tab); err != nil {
		stop()
		return nil, nil, fmt.Errorf("start %s: %w", path, err)
	}
	return tab, stop, nil
}
