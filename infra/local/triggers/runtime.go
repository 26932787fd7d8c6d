package triggers

import (
	"runtime"
	"runtime/debug"
)

// ShareProcess tunes Go for running all functions in one process, where Lambda gives each its own.
func ShareProcess() (undo func()) {
	// While batches occupy every processor, Go looks at the network only every 10 ms. With some to
	// spare, the system's scheduler lets a shopper's request in at once.
	processors := runtime.GOMAXPROCS(4 * runtime.GOMAXPROCS(0))
	// A batch is nearly all garbage, on top of a small heap.
	percent := debug.SetGCPercent(300)
	return func() {
		runtime.GOMAXPROCS(processors)
		debug.SetGCPercent(percent)
	}
}
