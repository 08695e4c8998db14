//go:build !linux

package local

import "syscall"

// dieWithParent is not possible here. The next start stops what a kill left running.
func dieWithParent(*syscall.SysProcAttr) {}
