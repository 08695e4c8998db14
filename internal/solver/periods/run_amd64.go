package periods

import "golang.org/x/sys/cpu"

// fastest returns the best runner that this processor has. The compiler may assume neither TZCNT nor SHRX.
func fastest() runner {
	if cpu.X86.HasBMI1 && cpu.X86.HasBMI2 {
		return runBMI
	}
	return run
}

//go:noescape
func runBMI(losses []int32, wins, moves, saved uint64) (n int, last uint64)
