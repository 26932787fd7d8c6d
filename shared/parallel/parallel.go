// Package parallel shares a batch's work between goroutines. A panic in one is an error, not the end of the process.
package parallel

import (
	"slices"

	"golang.org/x/sync/errgroup"

	"lowtide/shared/problem"
)

// Parts works on all the parts at once, and returns the first error when all have ended.
func Parts[Part any](parts []Part, work func(index int, part Part) error) error {
	var working errgroup.Group
	for i, part := range parts {
		working.Go(func() error { return problem.Contain(func() error { return work(i, part) }) })
	}
	return working.Wait()
}

// Each does a small job for every item. Two goroutines share them, if they are many.
func Each[Item any](items []Item, work func(Item)) error {
	const few = 200
	halves := slices.Collect(slices.Chunk(items, max(few, (len(items)+1)/2)))
	return Parts(halves, func(_ int, half []Item) error {
		for _, item := range half {
			work(item)
		}
		return nil
	})
}
