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
	moving uint64       // the lanes in which its wave has a cell
	heir   uint64       // those in which it was the last to move
	counts [Lanes]int32 // of the last play
}

func (s *Site) newArena(ctx context.Context, k kernels) *arena {
	words := len(s.cells)
	a := &arena{Site: s, kernels: k, ctx: ctx, players: make([]player, len(s.Speeds)), ground: ground{
		free: solver.Make[uint64](
			words,
		),
		fresh:    solver.Make[uint64](words),
		unlisted: slices.Repeat([]uint8{1}, words/tileWords),
		row:      s.stride / tileSpan,
		half:     int32(words / tileSpan),
	}}
	for i := range a.players {
		a.players[i].halve = k.halve
	}
	if s.deadEnds != nil {
		a.weight = solver.Make[int32](words)
	}
	return a
}

func (a *arena) word(cell int32) int32 { return cell&1*a.half*tileWords + cell>>1 }

// load takes the layouts that the next plays are on, and returns their lanes.
func (a *arena) load(layouts []int32) (lanes uint64) {
	if a.layouts = layouts; a.deadEnds != nil {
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
	for lanes = a.contested(lanes); lanes != 0 && a.err == nil; {
		for _, i := range order {
			p := &a.players[i]
			for steps := a.Speeds[i]; steps > 0 && p.moving&lanes != 0 && a.err == nil; steps-- {
				before := p.moving
				if a.step(p, lanes); p.moving != before {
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
		for p := &a.players[i]; p.heir != 0; p.heir &= p.heir - 1 {
			lane := bits.TrailingZeros64(p.heir)
			p.counts[lane] += int32(a.claimed) - sums[lane]
		}
	}
}

// contested returns those of some lanes in which two players can still move. In the others, play is over: what is free will go to the one who can.
func (a *arena) contested(lanes uint64) (twice uint64) {
	var once uint64
	for i := range a.players {
		moving := a.players[i].moving & lanes
		once, twice = once|moving, twice|once&moving
	}
	for i := range a.players {
		a.players[i].heir |= a.players[i].moving & lanes &^ twice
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
		p.at, p.tiles, p.moving = p.at[:0], p.tiles[:0], lanes
		for _, castle := range a.fixed[i] {
			a.seat(p, castle, lanes)
		}
		if k := slices.Index(a.Placed, i+1); k >= 0 {
			for rest := lanes; rest != 0; rest &= rest - 1 {
				a.seat(p, a.layouts[bits.TrailingZeros64(rest)*len(a.Placed)+k], rest&-rest)
			}
		}
		for _, t := range p.at {
			fresh := (*tile)(a.fresh[tileWords*t:])
			p.tiles, *fresh = append(p.tiles, *fresh), tile{}
		}
		a.count(p)
	}
}

var isOpen = [256]uint64{Open: ^uint64(0)}

func (a *arena) seat(p *player, castle int32, lanes uint64) {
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
	p.at, p.tiles, p.moving = p.at[:n], p.tiles[:n], moving
	for _, t := range a.scattered {
		*(*tile)(a.fresh[tileWords*t:]) = tile{}
	}
	a.count(p)
	const lookEvery = 1 << 18
	if a.work += len(listed); a.work%lookEvery < len(listed) {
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
