// Package solver holds what the games' solvers share. The solvers themselves,
// in the packages below this one, do no I/O and know nothing of the queue.
//
// Each takes a memory limit and stops with a [MemoryError] rather than pass
// it, and returns its context's error within a second of cancellation.
package solver

import (
	"fmt"
	"reflect"
	"runtime"

	"github.com/dustin/go-humanize"
)

// MemoryError reports a solve that does not fit in its memory limit.
type MemoryError struct {
	What string // what the memory is for, such as "a 9000x9000 board"
	Need int64  // the limit, in bytes, under which the solve would go on
}

func (e *MemoryError) Error() string {
	return fmt.Sprintf("%s needs %s of memory", e.What, humanize.IBytes(uint64(e.Need)))
}

// Make allocates n zero values. Before a large allocation it collects garbage,
// which could otherwise carry the process past its cap for a moment.
func Make[T any](n int) []T {
	const large = 8 << 20
	if uintptr(n)*reflect.TypeFor[T]().Size() >= large {
		runtime.GC()
	}
	return make([]T, n)
}
