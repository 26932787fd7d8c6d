// Package profile gives each Chromium a temporary folder that does not outlast it for long.
//
// A process that is killed cannot remove its folder, but it does lose its lock on it.
package profile

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

const pattern = "lowtide-chromium-*"

// New makes an empty folder, which is this process's until it calls remove or ends.
func New() (folder string, remove func(), err error) {
	Sweep()
	if folder, err = os.MkdirTemp("", pattern); err != nil {
		return "", nil, err
	}
	lock := lockOn(folder)
	if err := lock.Lock(); err != nil {
		return "", nil, errors.Join(err, os.Remove(folder))
	}
	return folder, func() { discard(lock) }, nil
}

// Sweep removes the folders of processes that have ended.
func Sweep() {
	folders, _ := filepath.Glob(filepath.Join(os.TempDir(), pattern))
	for _, folder := range folders {
		// An empty one may be new, and about to be locked.
		if files, _ := os.ReadDir(folder); len(files) == 0 {
			continue
		}
		lock := lockOn(folder)
		if abandoned, _ := lock.TryLock(); abandoned {
			discard(lock)
		}
	}
}

func lockOn(folder string) *flock.Flock { return flock.New(folder, flock.SetFlag(os.O_RDONLY)) }

// discard leaves what it cannot remove to a later sweep.
func discard(lock *flock.Flock) {
	_ = os.RemoveAll(lock.Path())
	_ = lock.Unlock()
}
