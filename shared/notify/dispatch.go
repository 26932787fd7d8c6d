package notify

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"lowtide/shared/alert"
	"lowtide/shared/pace"
)

const (
	sendTimeout = 15 * time.Second
	// grace is how long a send may go on during a shutdown.
	grace         = 3 * time.Second
	recordTimeout = 10 * time.Second
	// lease is how long a claimed message is left to its sender.
	lease = sendTimeout + recordTimeout + 5*time.Second
	poll  = 250 * time.Millisecond

	firstWait   = 2 * time.Second
	longestWait = 15 * time.Minute
	giveUpAfter = 3 * 24 * time.Hour
)

// Outbox holds messages until they are sent.
type Outbox interface {
	// ClaimMessages returns due messages, to none of those hosts, and puts them off for the lease.
	ClaimMessages(ctx context.Context, kind alert.ChannelKind, skipHosts []string, limit int, lease time.Duration) ([]Message, error)
	PostponeMessage(ctx context.Context, id string, wait time.Duration) error
	DeleteMessage(ctx context.Context, id string) error
	// DeleteChannel takes its messages with it.
	DeleteChannel(ctx context.Context, shopperID, id int64) error
}

// Pool sends the messages of one kind of channel. Any number of pools can share an outbox.
type Pool struct {
	Outbox Outbox
	Kind   alert.ChannelKind
	Sender Sender
	// Workers is how many sends can be under way.
	Workers int
}

// share is how many sends to one host keep it from getting more, so that a dead one holds up no other.
func (p Pool) share() int { return max(1, p.Workers/8) }

// Drain sends until nothing is due or under way, or the context leaves no time for more.
func (p Pool) Drain(ctx context.Context) (err error) {
	finished, running := make(chan string), load{hosts: map[string]int{}}
	for {
		var claimed []Message
		if running.total < p.Workers && hasTime(ctx) {
			claimed, err = p.claim(ctx, &running)
		}
		for _, m := range claimed {
			running.add(m.Channel.Host, 1)
			go func() {
				p.deliver(ctx, &m)
				finished <- m.Channel.Host
			}()
		}
		if running.total == 0 {
			return err
		}
		if len(claimed) == 0 {
			select {
			case host := <-finished:
				running.add(host, -1)
			case <-time.After(poll):
			}
		}
	}
}

// claim is not cut short by a shutdown, which could leave messages claimed and unsent for the lease.
func (p Pool) claim(ctx context.Context, running *load) ([]Message, error) {
	ctx, cancel := outlast(ctx, grace)
	defer cancel()
	return p.Outbox.ClaimMessages(ctx, p.Kind, running.hostsWith(p.share()), min(p.share(), p.Workers-running.total), lease)
}

// load counts the sends under way.
type load struct {
	total int
	hosts map[string]int
}

func (l *load) add(host string, count int) {
	l.total += count
	if l.hosts[host] += count; l.hosts[host] == 0 {
		delete(l.hosts, host)
	}
}

// hostsWith returns those with at least that many sends. Mail has no host of its own.
func (l *load) hostsWith(sends int) []string {
	full := []string{}
	for host, count := range l.hosts {
		if host != "" && count >= sends {
			full = append(full, host)
		}
	}
	return full
}

func hasTime(ctx context.Context) bool {
	deadline, limited := ctx.Deadline()
	return ctx.Err() == nil && (!limited || time.Until(deadline) > sendTimeout+grace)
}

// outlast returns a context that ends after a timeout, or a grace period after its parent.
func outlast(parent context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(parent), timeout)
	stop := context.AfterFunc(parent, func() { time.AfterFunc(grace, cancel) })
	return ctx, func() {
		stop()
		cancel()
	}
}

// deliver sends a message and records the outcome. Until that is recorded, the message can repeat.
func (p Pool) deliver(ctx context.Context, m *Message) {
	sending, cancel := outlast(ctx, sendTimeout)
	defer cancel()
	outcome := p.Sender.Send(sending, m)
	if outcome != nil {
		slog.WarnContext(ctx, "a message was not sent", "channel", p.Kind, "message", m.ID, "attempt", m.Attempts, "final", m.isFinal(outcome), "error", outcome)
	}
	recording, cancel := outlast(ctx, recordTimeout)
	defer cancel()
	for err := p.record(recording, m, outcome); err != nil; err = p.record(recording, m, outcome) {
		select {
		case <-time.After(poll):
		case <-recording.Done():
			slog.ErrorContext(ctx, "an attempt was not recorded, so its message will be sent again", "message", m.ID, "error", err)
			return
		}
	}
}

func (p Pool) record(ctx context.Context, m *Message, outcome error) error {
	switch {
	case errors.Is(outcome, ErrGone):
		return p.Outbox.DeleteChannel(ctx, m.ShopperID, m.Channel.ID)
	case outcome == nil || m.isFinal(outcome):
		return p.Outbox.DeleteMessage(ctx, m.ID)
	}
	return p.Outbox.PostponeMessage(ctx, m.ID, m.backoff(outcome))
}

func (m *Message) isFinal(failure error) bool {
	return errors.Is(failure, ErrRefused) || errors.Is(failure, ErrGone) || time.Since(m.CreatedAt) > giveUpAfter
}

// backoff doubles with each attempt, with jitter, and is no shorter than the receiver asked.
func (m *Message) backoff(failure error) time.Duration {
	wait := pace.Backoff(firstWait, longestWait, m.Attempts)
	if asked, is := errors.AsType[busy](failure); is {
		return max(wait, min(asked.wait, time.Hour))
	}
	return wait
}
