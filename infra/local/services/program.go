package services

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"lowtide/shared/pace"
)

// program is a server that runs as a child process.
type program struct {
	name string
	path string
	args []string
	env  []string
	// attributes hold its user. It is asked to end with stop, and gets orphaned if this process is killed.
	attributes     syscall.SysProcAttr
	stop, orphaned syscall.Signal
	ping           func(context.Context) error
}

const (
	restartDelay = time.Second
	// A few failed starts are normal after a kill, while the last run's child is still ending.
	maxFailedStarts = 5
	startLimit      = 5 * time.Minute
)

// run starts a program, waits until it answers, and starts it again whenever it ends.
func (s *Services) run(ctx context.Context, at endpoint, p program) error {
	if err := at.listener.Close(); err != nil {
		return err
	}
	logPath := filepath.Join(s.Data, "logs", strings.ToLower(p.name)+".log")
	log, err := os.OpenFile(logPath, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	life, end := context.WithCancel(context.WithoutCancel(ctx))
	ended := make(chan struct{})
	var exits atomic.Int32
	go func() {
		defer close(ended)
		defer log.Close()
		p.supervise(life, log, &exits)
	}()
	s.onStop(func() { end(); <-ended })

	for deadline := time.Now().Add(startLimit); ; time.Sleep(25 * time.Millisecond) {
		if err = p.ping(ctx); err == nil || ctx.Err() != nil {
			return ctx.Err()
		}
		if exits.Load() >= maxFailedStarts || time.Now().After(deadline) {
			return fmt.Errorf("%s did not start; %s ends with:\n%s", p.name, logPath, tail(logPath))
		}
	}
}

func (p *program) supervise(ctx context.Context, log *os.File, exits *atomic.Int32) {
	// The signal for an orphan is sent when the thread that started it ends, so keep that thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	// Its own group keeps Ctrl-C from reaching it before the functions have stopped.
	p.attributes.Setpgid = true
	signalWhenOrphaned(&p.attributes, p.orphaned)
	for {
		command := exec.CommandContext(ctx, p.path, p.args...)
		command.Dir, command.Env = "/", append([]string{"LC_ALL=C"}, p.env...)
		command.Stdout, command.Stderr, command.SysProcAttr = log, log, &p.attributes
		command.Cancel, command.WaitDelay = func() error { return command.Process.Signal(p.stop) }, time.Minute
		err := command.Run()
		if ctx.Err() != nil {
			return
		}
		exits.Add(1)
		fmt.Fprintf(log, "%s ended: %v\n", p.name, err)
		slog.Warn(p.name+" ended; starting it again", "log", log.Name())
		if pace.Sleep(ctx, restartDelay) != nil {
			return
		}
	}
}

func tail(path string) string {
	text, _ := os.ReadFile(path)
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	return strings.Join(lines[max(0, len(lines)-6):], "\n")
}

// findProgram looks on the PATH, then where packages put programs that are not on it.
func findProgram(name, setting string, places ...string) (string, error) {
	if path, err := exec.LookPath(name); err == nil {
		return path, nil
	}
	for _, place := range places {
		if found, _ := filepath.Glob(filepath.Join(place, name)); len(found) > 0 {
			return found[len(found)-1], nil
		}
	}
	return "", fmt.Errorf("the program %s is missing; run Lowtide's setup.sh to install it, or set %s to an existing server", name, setting)
}
