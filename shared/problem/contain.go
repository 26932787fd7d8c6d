package problem

import (
	"fmt"
	"runtime/debug"
)

// Contain turns a panic into an error, so that it fails one piece of work and not the process.
func Contain(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}
