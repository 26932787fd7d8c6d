// Package politetest gives tests a polite.Web that needs no Redis or PostgreSQL.
package politetest

import (
	"context"
	"net/netip"
	"sync"
	"time"

	"lowtide/shared/egress"
	"lowtide/shared/polite"
)

// Web reaches 127.0.0.1. The rest of loopback stands for a private network.
func Web() *polite.Web {
	m := &memory{turns: map[string]time.Time{}, files: map[string]file{}}
	allowed := []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
	return &polite.Web{Transport: egress.Client(allowed).Transport, Turns: m, Robots: m, UserAgent: polite.UserAgent("")}
}

// Visitor hardly waits between requests.
func Visitor(web *polite.Web) *polite.Visitor {
	return &polite.Visitor{Web: web, Gap: time.Millisecond, Timeout: time.Minute}
}

type file struct {
	text []byte
	at   time.Time
}

type memory struct {
	mutex sync.Mutex
	turns map[string]time.Time
	files map[string]file
}

func (m *memory) TakeTurn(_ context.Context, name string, gap time.Duration) (time.Duration, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if wait := time.Until(m.turns[name]); wait > 0 {
		return wait, nil
	}
	m.turns[name] = time.Now().Add(gap)
	return 0, nil
}

func (m *memory) DeferTurns(_ context.Context, name string, pause time.Duration) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if until := time.Now().Add(pause); until.After(m.turns[name]) {
		m.turns[name] = until
	}
	return nil
}

func (m *memory) RobotsFile(_ context.Context, origin string) ([]byte, time.Time, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.files[origin].text, m.files[origin].at, nil
}

func (m *memory) SaveRobotsFile(_ context.Context, origin string, text []byte) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.files[origin] = file{text, time.Now()}
	return nil
}
