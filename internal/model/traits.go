package model

// Trait is a number that games may have, and by which the history can be filtered.
type Trait struct {
	Column string // in the table of results
	Bytes  int    // its width there; one byte is a truth
}

// The traits. A new one needs a column, and an entry in AllTraits.
var (
	Players  = &Trait{"players", 2}
	Cells    = &Trait{"cells", 8}
	MovesKey = &Trait{"moves_key", 8}
	Misere   = &Trait{"misere", 1}

	AllTraits = []*Trait{Players, Cells, MovesKey, Misere}
)

// Span is the values of a trait from Least to Most. A game has one value; a filter may allow many.
type Span struct {
	Trait       *Trait
	Least, Most int64
}

// Is returns the span of one value.
func (t *Trait) Is(value int64) Span { return Span{t, value, value} }

// Holds is [Trait.Is] for a truth.
func (t *Trait) Holds(truth bool) Span {
	if truth {
		return t.Is(1)
	}
	return t.Is(0)
}

// Traits are those that a game has, or that a filter asks for.
type Traits []Span

// Value returns a game's value of a trait, if it has one.
func (ts Traits) Value(t *Trait) (value int64, has bool) {
	for _, span := range ts {
		if span.Trait == t {
			return span.Least, true
		}
	}
	return 0, false
}
