// Package sweeps is the one place where the kinds of sweep are listed. Each has a package below this one.
package sweeps

import (
	"cairn/internal/sweep"
	"cairn/internal/sweeps/mapsweep"
	"cairn/internal/sweeps/rulesweep"
)

// All is the kinds that this build knows.
var All = sweep.Table{mapsweep.Kind, rulesweep.Kind}
