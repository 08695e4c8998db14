package process

import (
	"os"
	"syscall"
)

func groupAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// reportedMemory is the peak of the program, or of the largest child that it waited for.
func reportedMemory(state *os.ProcessState) int64 { return state.SysUsage().(*syscall.Rusage).Maxrss }

// sampleGroup sees nothing, since macOS has no /proc. There, CPU time and memory are judged once the program has ended.
func sampleGroup(int) usage { return usage{} }
