package stones

import (
	"context"
	"math/bits"

	"cairn/internal/solver"
)

// sequence runs the dynamic programme 64 heaps at a time. It remembers the
// last window of them in a ring of bits, where a set bit is a losing heap.
type sequence struct {
	rule  Rule
	short uint64  // bit m for each move m under 64
	long  []int64 // the other moves
	// block has as many low bits set as the least move. That many consecutive heaps cannot decide each other,
	// so they are judged together. It is zero if judging one heap at a time is quicker.
	block uint64

	ring  []uint64
	head  int    // the word of ring to write next
	end   int64  // the first heap not yet judged; a multiple of 64
	carry uint64 // heaps of the next word that a short move wins
	work  int    // done since the context was last checked
}

func ringWords(rule Rule) int64 { return rule.window()/64 + 4 }

func newSequence(rule Rule) *sequence {
	s := &sequence{rule: rule, long: rule.Moves, ring: solver.Make[uint64](int(ringWords(rule)))}
	for len(s.long) > 0 && s.long[0] < 64 {
		s.short |= 1 << s.long[0]
		s.long = s.long[1:]
	}
	if int64(bits.OnesCount64(s.short)) < rule.Moves[0]/4 {
		s.block = lowBits(rule.Moves[0])
	}
	return s
}

func (s *sequence) restart() {
	clear(s.ring)
	s.head = 0
	s.end = 0
	s.carry = 0
}

// copyFrom puts s where another sequence of the same rule is.
func (s *sequence) copyFrom(other *sequence) {
	copy(s.ring, other.ring)
	s.head = other.head
	s.end = other.end
	s.carry = other.carry
}

// advance judges the next 64 heaps and returns the losing ones.
func (s *sequence) advance() uint64 {
	wins := s.carry
	if stuck := s.rule.Moves[0] - s.end; s.rule.Misere && stuck > 0 {
		wins |= lowBits(stuck)
	}
	for _, move := range s.long {
		if move >= s.end+64 || wins == ^uint64(0) {
			break
		}
		wins |= s.word(s.end - move)
	}
	// The lowest heap not known to win loses, and those a short move above it win.
	var losses, carry uint64
	open := ^wins
	for open != 0 && s.block != 0 {
		block := open & (s.block << (bits.TrailingZeros64(open) & 63))
		losses |= block
		open &^= block
		for moves := s.short; moves != 0; moves &= moves - 1 {
			move := uint(bits.TrailingZeros64(moves)) & 63
			open &^= block << move
			carry |= block >> (-move & 63)
		}
	}
	for open != 0 {
		i := uint(bits.TrailingZeros64(open)) & 63
		losses |= 1 << i
		open &^= (s.short | 1) << i
		carry |= s.short >> 1 >> (63 - i)
	}
	s.ring[s.head] = losses
	s.carry = carry
	s.head++
	if s.head == len(s.ring) {
		s.head = 0
	}
	s.end += 64
	return losses
}

// advancePast judges every heap up to the given one.
func (s *sequence) advancePast(ctx context.Context, heap int64) error {
	for s.end <= heap {
		s.advance()
		s.work += len(s.long) + 64
		if s.work > 1<<20 {
			s.work = 0
			if err := ctx.Err(); err != nil {
				return err
			}
		}
	}
	return nil
}

// word returns the 64 heaps from the given one, which must be in the ring.
// Heaps under zero read as not losing; those from end on are garbage.
func (s *sequence) word(from int64) uint64 {
	i := s.head - int(s.end>>6-from>>6)
	if i < 0 {
		i += len(s.ring)
	}
	next := i + 1
	if next == len(s.ring) {
		next = 0
	}
	return join(s.ring[i], s.ring[next], from)
}

func (s *sequence) loses(heap int64) bool { return s.word(heap)&1 == 1 }

// join returns the 64 bits that start at bit offset%64 of low and go on in high.
func join(low, high uint64, offset int64) uint64 {
	shift := uint(offset) & 63
	return low>>shift | high<<1<<(63-shift)
}

// lowBits returns a word with its lowest n bits set, or all of them.
func lowBits(n int64) uint64 { return 1<<uint64(n) - 1 }
