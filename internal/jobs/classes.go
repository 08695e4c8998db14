package jobs

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"
)

const mebibyte = 1 << 20

// classes are the amounts of memory, in MiB, that a worker reserves for a
// slice. Each has its own asynq queues. Slices in Postgres name their class,
// so one may be added but none removed.
var classes = []int{8, 32, 96, 192, 768, 3072}

const (
	// processBytes is what a worker takes before it solves anything; codeBytes of it are the program itself.
	processBytes = 32 * mebibyte
	codeBytes    = 24 * mebibyte
	// bufferBytes of a reservation are for a slice's inputs and results; the rest is the solver's.
	bufferBytes = 4 * mebibyte
	// MinMemory is the cap of the smallest useful worker.
	MinMemory = processBytes + 8*mebibyte
)

// workerMemory returns the smallest cap with which a worker serves a class.
func workerMemory(class int) int64 {
	return max(int64(class)*mebibyte*4/3, int64(class)*mebibyte+processBytes)
}

// solverBytes returns how much of a class a solver may allocate.
func solverBytes(class int) int64 { return int64(class)*mebibyte - bufferBytes }

// SolverBytes returns how much a solver may allocate if it has a process to
// itself. Under any cap, small games still fit.
func SolverBytes(processCap int64) int64 { return max(processCap-codeBytes-bufferBytes, mebibyte) }

// HeapLimit returns the GOMEMLIMIT for a process with a cap. It leaves out the
// program itself, and room for the collector to be late.
func HeapLimit(processCap int64) int64 { return max(processCap-codeBytes-processCap/16, 12*mebibyte) }

// classFor returns the smallest class in which a solver gets the bytes, or, if none will do, the largest and false.
func classFor(bytes int64) (int, bool) {
	if i := slices.IndexFunc(classes, func(class int) bool { return solverBytes(class) >= bytes }); i >= 0 {
		return classes[i], true
	}
	return classes[len(classes)-1], false
}

// classesWithin returns the classes that a worker with a cap serves.
func classesWithin(memory int64) []int {
	return slices.DeleteFunc(slices.Clone(classes), func(class int) bool { return workerMemory(class) > memory })
}

// FormatBytes writes a size as flags read it: "256 MiB", "1 GiB".
func FormatBytes(n int64) string {
	switch {
	case n > 0 && n%(1<<30) == 0:
		return fmt.Sprintf("%d GiB", n>>30)
	case n > 0 && n%mebibyte == 0:
		return fmt.Sprintf("%d MiB", n/mebibyte)
	}
	return humanize.IBytes(uint64(n))
}
