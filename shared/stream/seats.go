package stream

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"time"

	"lowtide/shared/pace"
)

const (
	// maxStreams is how many one instance holds, whoever's they are.
	maxStreams = 10_000
	// lease is how long a stream goes on counting after its instance has died.
	lease = time.Minute
)

// The reasons for which a stream gets no seat.
var (
	ErrFull    = errors.New("this instance has as many streams as it takes")
	ErrTooMany = errors.New("this client has as many streams as it may")
)

// Register lists each client's open streams, for all instances.
type Register interface {
	// HoldStream lists a stream for a while from now, unless its client has as many others as the limit.
	HoldStream(ctx context.Context, client, id string, limit int, lease time.Duration) (held bool, err error)
	ReleaseStream(ctx context.Context, client, id string) error
}

// Seats limits the streams that are open at once. While the register is down, it counts by itself.
type Seats struct {
	register Register

	mutex    sync.Mutex
	taken    int
	byClient map[string]int
}

// NewSeats returns one instance's seats.
func NewSeats(register Register) *Seats {
	return &Seats{register: register, byClient: map[string]int{}}
}

// Take admits one more of a client's streams, which counts until leave is called. A limit of zero is none.
func (s *Seats) Take(ctx context.Context, client string, limit int) (leave func(), err error) {
	if err := s.sit(client, limit); err != nil {
		return nil, err
	}
	if limit == 0 {
		return func() { s.rise(client) }, nil
	}
	release, err := s.hold(context.WithoutCancel(ctx), client, limit)
	if err != nil {
		s.rise(client)
		return nil, err
	}
	return func() { release(); s.rise(client) }, nil
}

// hold keeps a stream in the register. Renewing also lists it again in a register that has lost it.
func (s *Seats) hold(ctx context.Context, client string, limit int) (release func(), _ error) {
	id := rand.Text()
	if held, err := s.register.HoldStream(ctx, client, id, limit, lease); err == nil && !held {
		return nil, ErrTooMany
	}
	open, end := context.WithCancel(ctx)
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for pace.Sleep(open, lease/3) == nil {
			_, _ = s.register.HoldStream(ctx, client, id, limit, lease)
		}
	})
	return func() {
		end()
		renewing.Wait()
		_ = s.register.ReleaseStream(ctx, client, id) // Or else its lease runs out.
	}, nil
}

func (s *Seats) sit(client string, limit int) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	switch {
	case limit > 0 && s.byClient[client] >= limit:
		return ErrTooMany
	case s.taken >= maxStreams:
		return ErrFull
	}
	s.taken++
	s.byClient[client]++
	return nil
}

func (s *Seats) rise(client string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.taken--
	if s.byClient[client]--; s.byClient[client] == 0 {
		delete(s.byClient, client)
	}
}
