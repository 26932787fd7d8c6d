package triggers

import (
	"runtime"
	"runtime/debug"
)

// processors is what the machine, or its container, gives the process.
var processors = runtime.GOMAXPROCS(0)

// ShareProcess sets Go's runtime up for many functions in one process, and returns how to undo that.
func ShareProcess() (undo func()) {
	// While batches occupy every processor, Go looks at the network only every 10 ms. With some to
	// spare, the system's scheduler lets a shopper's request in at once.
	threads := runtime.GOMAXPROCS(4 * processors)
	// A batch is nearly all garbage, on top of a small heap.
	percent := debug.SetGCPercent(300)
	return func() {
		runtime.GOMAXPROCS(threads)
		debug.SetGCPercent(percent)
	}
}
