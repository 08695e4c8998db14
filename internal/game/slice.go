package game

import (
	"cmp"
	"slices"
	"time"
)

// A slice is large enough to spread the cost of a task and two commits thin,
// and small enough to share out evenly and to fit the smallest class.
const (
	SliceGames = 1000
	SliceTime  = 50 * time.Millisecond
	SliceBytes = 1 << 20
)

// Load is the weight of some games that are to be solved together.
type Load struct {
	Games int
	Time  time.Duration
	Bytes int64
}

// Plus returns the load with one more game, which is kept in some bytes.
func (l Load) Plus(cost Cost, bytes int64) Load {
	return Load{l.Games + 1, l.Time + cost.Time, l.Bytes + bytes}
}

// Fits reports whether the load is within that of n slices.
func (l Load) Fits(n int) bool {
	return l.Games <= n*SliceGames && l.Time <= time.Duration(n)*SliceTime && l.Bytes <= int64(n)*SliceBytes
}

// Group is games that share their work, and what each stands for.
type Group[T any] struct {
	Games  []Game
	Owners []T
	steps  float64
}

// Groups sorts games into groups. The zero value is ready.
type Groups[T any] struct {
	list  []*Group[T]
	byKey map[groupKey]*Group[T]
}

type groupKey struct {
	of    *Type
	group string
}

// Add adds a game.
func (gs *Groups[T]) Add(g Grouped, owner T) {
	if gs.byKey == nil {
		gs.byKey = map[groupKey]*Group[T]{}
	}
	key := groupKey{g.Type(), g.Group()}
	group := gs.byKey[key]
	if group == nil {
		group = &Group[T]{}
		gs.byKey[key], gs.list = group, append(gs.list, group)
	}
	group.Games, group.Owners = append(group.Games, g), append(group.Owners, owner)
	group.steps = max(group.steps, g.Cost().Steps)
}

// Empty reports whether no game has been added.
func (gs *Groups[T]) Empty() bool { return len(gs.list) == 0 }

// QuickestFirst returns the groups, with those that are sure to be quick ahead of those that may not be.
func (gs *Groups[T]) QuickestFirst() []*Group[T] {
	slices.SortStableFunc(gs.list, func(a, b *Group[T]) int { return cmp.Compare(a.steps, b.steps) })
	return gs.list
}
