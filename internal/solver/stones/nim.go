package stones

import "context"

// Take is a move on one of several heaps.
type Take struct{ Heap, Stones int64 }

// Position is the verdict on several heaps, by the Sprague-Grundy theorem.
type Position struct {
	FirstWins bool
	Values    []int64 // the nim value of each heap
	Sum       int64   // their exclusive or
	Takes     []Take  // the first MaxListed that win, ascending
	Ending
}

// SolveHeaps is [Solve] for games of several heaps under normal play.
// Each game must have at least one heap, and its heaps must be ascending.
func SolveHeaps(ctx context.Context, moves []int64, games [][]int64, limit int64) []Position {
	n := nimQuery{Rule{Moves: moves}, games, make([]Position, len(games))}
	for i, ending := range solveTogether(ctx, n, n.rule, len(games), limit) {
		n.positions[i].FirstWins = n.positions[i].Sum != 0
		n.positions[i].Ending = ending
	}
	return n.positions
}

// SolveNim judges ascending heaps from which any number may be taken (Bouton, 1901).
func SolveNim(heaps []int64, misere bool) Position {
	p := Position{Values: heaps}
	large := 0
	for _, heap := range heaps {
		p.Sum ^= heap
		if heap > 1 {
			large++
		}
	}
	p.FirstWins = (p.Sum != 0) != (misere && large == 0)
	for i, heap := range heaps {
		left := heap ^ p.Sum
		// Misere play differs only once no heap has more than one stone: then an odd number must be left.
		if misere && (large == 0 || large == 1 && heap > 1) {
			left ^= 1
		}
		if left < heap && len(p.Takes) < MaxListed && (i == 0 || heap != heaps[i-1]) {
			p.Takes = append(p.Takes, Take{heap, heap - left})
		}
	}
	return p
}
