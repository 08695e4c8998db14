package periods

import "golang.org/x/sys/cpu"

// fastest returns the best runners that this processor has. The compiler may assume neither TZCNT nor SHRX.
func fastest() runners {
	if cpu.X86.HasBMI1 && cpu.X86.HasBMI2 {
		return runners{runNarrowBMI, runWideBMI}
	}
	return plain
}

//go:noescape
func runNarrowBMI(losses []int32, low, high, movesLow, movesHigh uint64) (n int, lastLow, lastHigh uint64)

//go:noescape
func runWideBMI(losses []int32, low, high, movesLow, movesHigh uint64) (n int, lastLow, lastHigh uint64)
