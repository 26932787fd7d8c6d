// Package child runs the servers that tests and benchmarks bring along.
package child

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"sync/atomic"
	"time"
)

const startLimit = 3 * time.Minute

// Process is a server that was started.
type Process struct {
	*os.Process
	ended chan struct{}
}

// Start runs a command with its output in a log file, and returns once ready succeeds.
func Start(ctx context.Context, command *exec.Cmd, logPath string, ready func(context.Context) error) (*Process, error) {
	log, err := os.OpenFile(logPath, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	command.Stdout, command.Stderr = log, log
	endWithParent(command)
	if err := command.Start(); err != nil {
		return nil, err
	}
	p := &Process{Process: command.Process, ended: make(chan struct{})}
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	go func() {
		_ = command.Wait()
		close(p.ended)
		cancel()
	}()
	for err = ready(ctx); err != nil; err = ready(ctx) {
		if ctx.Err() != nil {
			p.Stop(os.Kill)
			text, _ := os.ReadFile(logPath)
			return nil, fmt.Errorf("%s did not start: %w\n%s", command.Path, err, text[max(0, len(text)-2000):])
		}
		time.Sleep(50 * time.Millisecond)
	}
	return p, nil
}

// Stop sends a signal and waits for the end. It does nothing to a process that has ended.
func (p *Process) Stop(signal os.Signal) {
	_ = p.Signal(signal)
	<-p.ended
}

// Ended is closed once the process has ended.
func (p *Process) Ended() <-chan struct{} { return p.ended }

// Listening is a check that something accepts connections at an address.
func Listening(address string) func(context.Context) error {
	return func(ctx context.Context) error {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
		if err != nil {
			return err
		}
		return conn.Close()
	}
}

// Ports are tried in turn, so that a process never gets the same one twice.
var (
	firstPort  = rand.Int32N(10_000)
	portsTried atomic.Int32
)

// FreeAddress returns a loopback address below the ports of `lowtide up` and of outgoing connections,
// so that neither takes it while its server is starting or stopped.
func FreeAddress() (address string, err error) {
	for range 100 {
		var listener net.Listener
		if listener, err = net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", 10_000+(firstPort+portsTried.Add(1))%10_000)); err == nil {
			return listener.Addr().String(), listener.Close()
		}
	}
	return "", fmt.Errorf("find a free port: %w", err)
}
