// Package rig runs the built program, with its real services, for end-to-end tests.
package rig

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/joho/godotenv"
	"github.com/stretchr/testify/require"
)

// Root is the checkout's folder.
var Root = func() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(file, "..", "..", "..")
}()

// Program is the built CLI.
var Program = filepath.Join(Root, "bin", "lowtide")

var build = sync.OnceValue(func() error {
	lock := flock.New(filepath.Join(Root, "Makefile"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { _ = lock.Unlock() }()
	if output, err := exec.Command("make", "-C", Root, "build").CombinedOutput(); err != nil {
		return fmt.Errorf("make build: %w\n%s", err, output)
	}
	return nil
})

// Lowtide is one `lowtide up`.
type Lowtide struct {
	Data string
	// Env is what it says of itself: LOWTIDE_URL, LOWTIDE_POSTGRES_URL and so on.
	Env map[string]string
	// Settings are the NAME=value pairs that it is started with, and Flags its further flags.
	Settings, Flags []string
	// Banner is what it printed on becoming ready.
	Banner string

	process *exec.Cmd
	real    realServices
}

// Main runs a package's tests with one Lowtide that they share. They keep apart by retailer.
func Main(m *testing.M, shared *Lowtide) {
	data, err := os.MkdirTemp("", "lowtide-test-")
	if shared.Data = data; err == nil {
		err = shared.start()
	}
	code := 1
	if err == nil {
		code = m.Run()
		err = shared.Stop(syscall.SIGINT)
	}
	shared.real.stop()
	if err = errors.Join(err, os.RemoveAll(data)); err != nil {
		fmt.Println(err)
		code = 1
	}
	os.Exit(code)
}

// Own starts a Lowtide for one test that means to break it, or needs other settings.
func Own(t *testing.T, settings ...string) *Lowtide {
	l := &Lowtide{Data: t.TempDir(), Settings: settings}
	l.Start(t)
	return l
}

// Start runs it, on its data so far, until the test ends.
func (l *Lowtide) Start(t *testing.T) {
	if l.process == nil {
		t.Cleanup(l.real.stop)
	}
	require.NoError(t, l.start())
	t.Cleanup(func() { require.NoError(t, l.Stop(syscall.SIGINT)) })
}

func (l *Lowtide) start() error {
	if err := build(); err != nil {
		return err
	}
	if err := l.real.start(l.Settings); err != nil {
		return err
	}
	l.process = exec.Command(Program, append([]string{"up", "--data", l.Data, "--listen", "127.0.0.1:0"}, l.Flags...)...)
	l.process.Env, l.process.Stderr = Environment(slices.Concat(l.real.settings, l.Settings)...), os.Stderr
	output, err := l.process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := l.process.Start(); err != nil {
		return err
	}
	defer time.AfterFunc(2*time.Minute, func() { _ = l.process.Process.Kill() }).Stop()
	l.Banner = ""
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if l.Banner += lines.Text() + "\n"; strings.HasPrefix(lines.Text(), "Ctrl-C") {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			l.Env, err = godotenv.Read(filepath.Join(l.Data, "env"))
			return err
		}
	}
	return fmt.Errorf("lowtide up did not become ready: %w", l.process.Wait())
}

// Stop sends a signal and waits for the end, which must be clean unless the signal is SIGKILL.
func (l *Lowtide) Stop(signal syscall.Signal) error {
	if l.process.ProcessState != nil {
		return nil
	}
	if err := l.process.Process.Signal(signal); err != nil {
		return err
	}
	if err := l.process.Wait(); err != nil && signal != syscall.SIGKILL {
		return fmt.Errorf("lowtide up did not stop cleanly: %w", err)
	}
	return nil
}

// Environment is this process's, with no way to reach a real Lowtide, a real AWS account or the ECB.
func Environment(settings ...string) []string {
	inherited := slices.DeleteFunc(os.Environ(), func(pair string) bool {
		return strings.HasPrefix(pair, "LOWTIDE_") || strings.HasPrefix(pair, "AWS_")
	})
	return slices.Concat(inherited, []string{
		"AWS_EC2_METADATA_DISABLED=true", "AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test", "AWS_REGION=us-east-1",
		"LOWTIDE_RATES_URL=off",
	}, settings)
}
