package program

import (
	"fmt"
	"math"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"
)

// Size is a number of bytes, which a flag may give as 256MiB or 4GB.
type Size int64

// UnmarshalText implements [encoding.TextUnmarshaler].
func (s *Size) UnmarshalText(text []byte) error {
	n, err := humanize.ParseBytes(string(text))
	if err != nil || n == 0 || n > math.MaxInt64/4 {
		return fmt.Errorf("%q is not a size such as 256MiB or 4GB", text)
	}
	*s = Size(n)
	return nil
}

// DefaultMemory returns the cap of a process that was given none. A cgroup's limit is meant for this process,
// so the cap is 90% of it. Without one the cap is half of the RAM, which other programs need too.
func DefaultMemory() Size {
	const mebibyte = 1 << 20
	ram, err := memlimit.FromSystem()
	if err != nil {
		ram = 2048 * mebibyte
	}
	share := ram / 2
	if limit, err := memlimit.FromCgroup(); err == nil && limit < ram {
		share = limit / 10 * 9
	}
	return Size(share / mebibyte * mebibyte)
}
