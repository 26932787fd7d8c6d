package services

import (
	"errors"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

func signalWhenOrphaned(attributes *syscall.SysProcAttr, signal syscall.Signal) {
	attributes.Pdeathsig = signal
}

// allowPassage lets a child with another user reach its data through folders that only root can enter.
func allowPassage(attributes *syscall.SysProcAttr) {
	attributes.AmbientCaps = []uintptr{unix.CAP_DAC_OVERRIDE}
}

// isBeingWritten asks for a read lease, which Linux refuses while anyone has the file open for writing.
func isBeingWritten(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer file.Close()
	_, err = unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	return errors.Is(err, unix.EAGAIN)
}
