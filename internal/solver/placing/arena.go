package placing

import (
	"context"
	"math/bits"
	"slices"

	"cairn/internal/solver"
)

// arena plays up to 64 layouts at once. It serves one goroutine.
type arena struct {
	*Site
	ground
	kernels
	ctx  context.Context
	work int   // tiles looked at
	err  error // once it is set, counts mean nothing

	players   []player
	scattered []int32 // the tiles that are fresh during a step
	layouts   []int32 // the castles of the placed players, lane after lane

	weight []int32 // by word, on a map with dead ends; zero for a cell that is out of play
	inPlay []int32
}

type player struct {
	wave
	counter
	moving    uint64       // the lanes in which its wave has a cell
	lastMover uint64       // the lanes in which only it can still move, and so gets every free cell
	counts    [Lanes]int32 // of the last play
}

func (s *Site) newArena(ctx context.Context, k kernels) *arena {
	words := len(s.cells)
	g := ground{
		free:     solver.Make[uint64](words),
		fresh:    solver.Make[uint64](words),
		unlisted: slices.Repeat([]uint8{1}, words/tileWords),
		row:      s.stride / tileColumns,
		half:     int32(words / tileColumns),
	}
	a := &arena{Site: s, ground: g, kernels: k, ctx: ctx, players: make([]player, len(s.Speeds))}
	for i := range a.players {
		a.players[i].halve = k.halve
	}
	if s.deadEnds != nil {
		a.weight = solver.Make[int32](words)
	}
	return a
}

// word returns the index of a cell's word. The words of the even columns all come before those of the odd ones.
func (a *arena) word(cell int32) int32 { return cell&1*a.half*tileWords + cell>>1 }

// load sets the layouts for the next plays, and returns a mask of their lanes.
func (a *arena) load(layouts []int32) (lanes uint64) {
	a.layouts = layouts
	if a.deadEnds != nil {
		a.closeDeadEnds()
		for _, castle := range layouts {
			a.reopen(castle)
		}
	}
	if len(a.Placed) == 0 {
		return 1
	}
	return 1<<(len(layouts)/len(a.Placed)) - 1
}

// play plays some lanes in one turn order, and leaves each player's counts.
func (a *arena) play(order []int, lanes uint64) {
	a.setUp(lanes)
	lanes = a.contested(lanes)
	for lanes != 0 && a.err == nil {
		for _, i := range order {
			p := &a.players[i]
			for steps := a.Speeds[i]; steps > 0 && p.moving&lanes != 0 && a.err == nil; steps-- {
				before := p.moving
				a.step(p, lanes)
				if p.moving != before {
					lanes = a.contested(lanes)
				}
			}
		}
	}
	var sums [Lanes]int32
	for i := range a.players {
		a.players[i].counts = a.players[i].take(a.claimed)
		for lane, n := range a.players[i].counts {
			sums[lane] += n
		}
	}
	for i := range a.players {
		for p := &a.players[i]; p.lastMover != 0; p.lastMover &= p.lastMover - 1 {
			lane := bits.TrailingZeros64(p.lastMover)
			p.counts[lane] += int32(a.claimed) - sums[lane]
		}
	}
}

// contested returns those of the lanes in which at least two players can still move. In the others the game is
// over, and it notes that the free cells go to the one player who can.
func (a *arena) contested(lanes uint64) (twice uint64) {
	var once uint64
	for i := range a.players {
		moving := a.players[i].moving & lanes
		twice |= once & moving
		once |= moving
	}
	for i := range a.players {
		a.players[i].lastMover |= a.players[i].moving & lanes &^ twice
	}
	return twice
}

// setUp frees every open cell, and makes each player's castles its wave.
func (a *arena) setUp(lanes uint64) {
	if a.deadEnds == nil {
		even, odd := a.free[:len(a.free)/2], a.free[len(a.free)/2:]
		for i := range even {
			even[i], odd[i] = isOpen[a.cells[2*i]], isOpen[a.cells[2*i+1]]
		}
	}
	for _, cell := range a.inPlay {
		a.free[a.word(cell)] = isOpen[a.cells[cell]]
	}
	for i := range a.players {
		p := &a.players[i]
		p.at = p.at[:0]
		p.tiles = p.tiles[:0]
		p.moving = lanes
		for _, castle := range a.fixed[i] {
			a.addCastle(p, castle, lanes)
		}
		if k := slices.Index(a.Placed, i+1); k >= 0 {
			for rest := lanes; rest != 0; rest &= rest - 1 {
				a.addCastle(p, a.layouts[bits.TrailingZeros64(rest)*len(a.Placed)+k], rest&-rest)
			}
		}
		for _, t := range p.at {
			fresh := (*tile)(a.fresh[tileWords*t:])
			p.tiles = append(p.tiles, *fresh)
			*fresh = tile{}
		}
		a.count(p)
	}
}

var isOpen = [256]uint64{Open: ^uint64(0)}

func (a *arena) addCastle(p *player, castle int32, lanes uint64) {
	word := a.word(castle)
	if t := word / tileWords; *(*tile)(a.fresh[tileWords*t:]) == (tile{}) {
		p.at = append(p.at, t)
	}
	a.fresh[word] |= lanes
	a.free[word] &^= lanes
}

// step advances a player by one cell in every direction.
func (a *arena) step(p *player, lanes uint64) {
	if most := min(4*len(p.at), len(a.unlisted)) + 1; len(a.listed) < most {
		a.listed = make([]int32, most+most/4)
	}
	listed := a.listed[:a.scatter(&a.ground, p.at, p.tiles, lanes)]
	a.scattered = append(a.scattered[:0], p.at...)
	p.resize(len(listed))
	n, moving := a.gather(&a.ground, listed, p.at, p.tiles)
	p.at = p.at[:n]
	p.tiles = p.tiles[:n]
	p.moving = moving
	for _, t := range a.scattered {
		*(*tile)(a.fresh[tileWords*t:]) = tile{}
	}
	a.count(p)
	const lookEvery = 1 << 18
	a.work += len(listed)
	if a.work%lookEvery < len(listed) {
		a.err = a.ctx.Err()
	}
}

func (a *arena) count(p *player) {
	if a.deadEnds == nil {
		p.add(0, p.tiles)
		return
	}
	for i, t := range p.at {
		p.addWeighed(&p.tiles[i], a.weight[tileWords*t:])
	}
}
