package figure

import (
	"runtime/debug"
	"runtime/metrics"
	"syscall"
	"time"
)

// Cost returns the processor time of work, and the most memory that the whole process held meanwhile.
func Cost(work func() error) (spent time.Duration, peakMB float64, err error) {
	debug.FreeOSMemory()
	done := make(chan error)
	start := processorTime()
	go func() { done <- work() }()
	ticker := time.NewTicker(20 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case err := <-done:
			return processorTime() - start, max(peakMB, heldMB()), err
		case <-ticker.C:
			peakMB = max(peakMB, heldMB())
		}
	}
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only for another first argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func heldMB() float64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return float64(samples[0].Value.Uint64()-samples[1].Value.Uint64()) / 1e6
}
