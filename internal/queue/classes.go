package queue

import (
	"slices"
)

const mebibyte = 1 << 20

// classes are the amounts of memory, in MiB, that a worker reserves for a
// slice. Each has its own asynq queue. Slices in Postgres name their class,
// so one may be added but none removed.
var classes = []int{SmallestClass, 32, 96, 192, 768, 3072}

// SmallestClass is the one that every worker serves.
const SmallestClass = 8

const (
	// processBytes is what a worker takes before it solves anything; codeBytes of it are the program itself.
	processBytes = 32 * mebibyte
	codeBytes    = 24 * mebibyte
	// bufferBytes of a reservation are for a slice's inputs and results; the rest is the solver's.
	bufferBytes = 4 * mebibyte
	// leastSolverBytes are there under any cap, so that small games still fit.
	leastSolverBytes = mebibyte
	// MinMemory is the cap of the smallest useful worker.
	MinMemory = processBytes + SmallestClass*mebibyte
)

func bytesOf(class int) int64 { return int64(class) * mebibyte }

// WorkerMemory returns the smallest cap with which a worker serves a class.
func WorkerMemory(class int) int64 {
	return max(bytesOf(class)*4/3, bytesOf(class)+processBytes)
}

// solverBytes returns how much of a class a solver may allocate.
func solverBytes(class int) int64 { return bytesOf(class) - bufferBytes }

// SolverBytes returns how much a solver may allocate if it has a process to
// itself.
func SolverBytes(processCap int64) int64 {
	return max(processCap-codeBytes-bufferBytes, leastSolverBytes)
}

// GoMemoryLimit returns the GOMEMLIMIT for a process with a cap. It leaves out the
// program itself, and room for the collector to be late.
func GoMemoryLimit(processCap int64) int64 {
	return max(processCap-codeBytes-processCap/16, 12*mebibyte)
}

// ClassFor returns the smallest class in which a solver gets the bytes, or, if none will do, the largest and false.
func ClassFor(bytes int64) (int, bool) {
	if i := slices.IndexFunc(classes, func(class int) bool { return solverBytes(class) >= bytes }); i >= 0 {
		return classes[i], true
	}
	return classes[len(classes)-1], false
}

// classesWithin returns the classes that a worker with a cap serves.
func classesWithin(memory int64) []int {
	return slices.DeleteFunc(slices.Clone(classes), func(class int) bool { return WorkerMemory(class) > memory })
}
