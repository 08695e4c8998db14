package expansion

import (
	"context"
	"math/bits"
	"slices"

	"cairn/internal/solver"
)

// Result is how a game ends.
type Result struct {
	Territories []int64 // cells held by each player, castles included
	Unclaimed   int64   // empty cells that nobody reached
}

// Winners returns the players, from 1, who share the largest territory.
func (r Result) Winners() []int {
	var winners []int
	largest := slices.Max(r.Territories)
	for i, cells := range r.Territories {
		if cells == largest {
			winners = append(winners, i+1)
		}
	}
	return winners
}

// A Watcher is told of every claim. Rounds and players count from 1, rows and
// columns from 0.
type Watcher func(round int64, player, row, col int)

// Solve plays the game whose rows the board has taken. It uses the board up.
func (b *Board) Solve(ctx context.Context) (Result, error) { return b.Replay(ctx, nil) }

// Replay is Solve with every claim reported to watch, in order of rounds.
func (b *Board) Replay(ctx context.Context, watch Watcher) (Result, error) {
	if b.err != nil {
		return Result{}, b.err
	}
	if n := b.layout.inner + 1; cap(b.touched) < n {
		b.touched = solver.Make[uint32](n)
	}
	g := game{Board: b, ctx: ctx, watch: watch}
	g.play()
	if b.err != nil {
		return Result{}, b.err
	}
	result := Result{Territories: make([]int64, len(b.header.Speeds)), Unclaimed: b.free}
	for i := range result.Territories {
		result.Territories[i] = b.players[i].territory
	}
	return result, nil
}

// game is a board in play.
type game struct {
	*Board
	ctx   context.Context
	watch Watcher
	round int64
	work  int // patches handled since ctx was last checked
}

func (g *game) play() {
	var all [MaxPlayers]*player
	moving := all[:len(g.header.Speeds)]
	for i := range moving {
		moving[i] = &g.players[i]
	}
	for len(moving) > 0 && g.free > 0 && g.err == nil {
		g.round++
		// Steps matter only while a rival, or a watcher, can tell them apart.
		alone := len(moving) == 1 && g.watch == nil
		still := moving[:0]
		for _, p := range moving {
			if alone || p.speed >= g.free {
				g.flood(p)
			}
			for s := p.speed; s > 0 && len(p.patches) > 0 && g.err == nil; s-- {
				g.step(p)
			}
			if len(p.patches) > 0 {
				still = append(still, p)
			}
		}
		moving = still
	}
}

// step advances a player by one cell in every direction.
func (g *game) step(p *player) {
	touched := g.touched[:g.spreadFrontier(p)]
	if g.watch != nil {
		for _, index := range touched {
			g.report(p, patch{index, g.tiles[index].fresh})
		}
	}
	listed := touched[:min(len(touched), g.layout.frontier)]
	tiles := g.tiles
	patches := p.patches[:len(listed)]
	claimed := 0
	for i, index := range listed {
		t := &tiles[index]
		patches[i] = patch{index, t.fresh}
		claimed += bits.OnesCount64(t.fresh)
		t.fresh = 0
	}
	p.patches = patches
	for _, index := range touched[len(listed):] {
		t := &tiles[index]
		if at := (patch{index, t.fresh}); g.canSpread(at) { // on a crowded board, few can
			g.extend(p, at)
		}
		claimed += bits.OnesCount64(t.fresh)
		t.fresh = 0
	}
	g.account(p, claimed, len(touched))
}

// flood gives a player all that it can reach, tile by tile instead of level by level.
func (g *game) flood(p *player) {
	for n := g.spreadFrontier(p); n > 0 && g.err == nil; {
		index := g.touched[n-1]
		filled := [1]patch{{index, g.tiles[index].fill()}}
		n = g.spread(filled[:], n-1)
		if g.watch != nil {
			g.report(p, filled[0])
		}
		g.account(p, bits.OnesCount64(filled[0].cells), 1)
	}
}

// account credits a player with claimed cells, and now and then checks for cancellation.
func (g *game) account(p *player, claimed, patches int) {
	p.territory += int64(claimed)
	g.free -= int64(claimed)
	g.work += patches
	if g.work > 1<<16 && g.err == nil {
		g.work = 0
		g.err = g.ctx.Err()
	}
}

func (g *game) report(p *player, at patch) {
	row, col := g.layout.origin(at.tile)
	for cells := at.cells; cells != 0; cells &= cells - 1 {
		i := bits.TrailingZeros64(cells)
		g.watch(g.round, int(p.digit), row+i%8, col+i/8)
	}
}
