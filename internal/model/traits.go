package model

// Trait is a number that games may have, and by which the history can be filtered.
type Trait struct {
	Column string // in the table of results
	Bytes  int    // its width there; one byte is a truth
	With   *Trait // for a key: a truth that just the same games have
}

// The traits. A new one needs a column in the results and their sums, and an entry in AllTraits.
var (
	Players  = &Trait{Column: "players", Bytes: 2}
	Cells    = &Trait{Column: "cells", Bytes: 8}
	Misere   = &Trait{Column: "misere", Bytes: 1}
	MovesKey = &Trait{Column: "moves_key", Bytes: 8, With: Misere}

	AllTraits = []*Trait{Players, Cells, MovesKey, Misere}
	// SizeTrait is the one that may have thousands of values, all positive. The sums list those, and have a row for each value of the others.
	SizeTrait = Cells
	// KeyTrait is the one that is a key: a hash of a text, of which every game may have its own.
	KeyTrait = MovesKey
)

// Span is the values of a trait from Least to Most. A game has one value; a filter may allow many.
type Span struct {
	Trait       *Trait
	Least, Most int64
	Text        string // for a key: the start of what it stands for
}

// KeyTextBytes is how much of its text a key has with it, and is ordered by. The migrations have this number too.
const KeyTextBytes = 256

// Is returns the span of one value.
func (t *Trait) Is(value int64) Span { return Span{Trait: t, Least: value, Most: value} }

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

// Key returns the span of the trait that is a key, if there is one.
func (ts Traits) Key() (key Span, has bool) {
	for _, span := range ts {
		if span.Trait == KeyTrait {
			return span, true
		}
	}
	return Span{}, false
}
