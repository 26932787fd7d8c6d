//go:build !linux

package services

import "syscall"

// Other systems have none of these three. There, servers outlive a killed `lowtide up`, root needs a
// data folder that others can reach, and a dropped file is whole once it has stopped changing.

func signalWhenOrphaned(*syscall.SysProcAttr, syscall.Signal) {}

func allowPassage(*syscall.SysProcAttr) {}

func isBeingWritten(string) bool { return false }
