package game

import (
	"cmp"
	"slices"
	"time"
)

// These bound a slice. It must be large enough that its task and its two commits cost little for each game, and small
// enough that workers share the work evenly and that it fits the smallest class of memory.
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

// Plus returns the load with one more game, whose stored form takes the given bytes.
func (l Load) Plus(cost Cost, bytes int64) Load {
	return Load{l.Games + 1, l.Time + cost.Time, l.Bytes + bytes}
}

// Fits reports whether the load is within that of n slices.
func (l Load) Fits(n int) bool {
	return l.Games <= n*SliceGames && l.Time <= time.Duration(n)*SliceTime && l.Bytes <= int64(n)*SliceBytes
}

// Group holds games that share their work. Owners[i] is what the caller added with Games[i].
type Group[T any] struct {
	Games  []Game
	Owners []T
	steps  float64
}

// Groups sorts games into groups. The zero value is ready.
type Groups[T any] struct {
	list []*Group[T]
	byID map[groupID]*Group[T]
}

type groupID struct {
	gameType *Type
	group    string
}

// Add adds a game.
func (gs *Groups[T]) Add(g Grouped, owner T) {
	if gs.byID == nil {
		gs.byID = map[groupID]*Group[T]{}
	}
	id := groupID{g.Type(), g.Group()}
	group := gs.byID[id]
	if group == nil {
		group = &Group[T]{}
		gs.byID[id] = group
		gs.list = append(gs.list, group)
	}
	group.Games = append(group.Games, g)
	group.Owners = append(group.Owners, owner)
	group.steps = max(group.steps, g.Cost().Steps)
}

// Empty reports whether no game has been added.
func (gs *Groups[T]) Empty() bool { return len(gs.list) == 0 }

// QuickestFirst returns the groups, with those that are sure to be quick ahead of those that may not be.
func (gs *Groups[T]) QuickestFirst() []*Group[T] {
	slices.SortStableFunc(gs.list, func(a, b *Group[T]) int { return cmp.Compare(a.steps, b.steps) })
	return gs.list
}
