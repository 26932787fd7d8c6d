package local

import (
	"context"
	"fmt"
	"sync"
)

// consumers are the Kafka mappings, by group. As on AWS, each can be switched off and on.
type consumers struct {
	mutex  sync.Mutex
	groups map[string]*consumer
}

type consumer struct {
	// start returns a function that stops it again, and waits for that.
	start func() (stop func())
	stop  func()
}

// add runs a mapping until the context ends, except while it is switched off.
func (c *consumers) add(ctx context.Context, running *sync.WaitGroup, group string, run func(context.Context)) {
	start := func() func() {
		ctx, cancel := context.WithCancel(ctx)
		stopped := make(chan struct{})
		running.Go(func() { defer close(stopped); run(ctx) })
		return func() { cancel(); <-stopped }
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.groups == nil {
		c.groups = map[string]*consumer{}
	}
	c.groups[group] = &consumer{start: start, stop: start()}
}

// Switch implements replay.Consumers.
func (c *consumers) Switch(_ context.Context, group string, on bool) (bool, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	switch mapping := c.groups[group]; {
	case mapping == nil:
		return false, fmt.Errorf("no function reads as the group %s", group)
	case on && mapping.stop == nil:
		mapping.stop = mapping.start()
	case !on && mapping.stop != nil:
		mapping.stop()
		mapping.stop = nil
	}
	return true, nil
}
