package problem

import (
	"crypto/sha256"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
)

// DefaultCount is the size of a set unless its maker chooses another. It has room for every special test.
const DefaultCount = 50

// A draft is a test before it is checked and solved.
type draft struct {
	name string
	content
}

// These are the sizes of random tests, as [family.random] takes them.
const (
	smallSize = 8
	largeSize = 300
)

// Each use of a seed draws from a stream of its own.
const (
	setStream = iota
	smallStream
	tinyStream
)

// Generate returns a set of tests: the smallest cases, then random ones that grow, and last the extremes.
// A set too small for all the special tests gets an even sample of them. Each test's name says what it is for.
func (p *Problem) Generate(count int, seed uint64) []Test {
	r := rand.New(rand.NewPCG(seed, setStream))
	seen := inputs{}
	unfit := func(d draft) bool {
		text := d.text()
		return !p.isValid(text) || !seen.add(text)
	}
	small, extreme := p.family.special(r)
	small = slices.DeleteFunc(small, unfit)
	extreme = slices.DeleteFunc(extreme, unfit)

	var random []draft
	for i, room := 0, count-len(small)-len(extreme); i < room; i++ {
		size := smallSize * math.Pow(largeSize/smallSize, float64(i)/float64(room))
		random = append(random, draft{"random", seen.drawNew(p.family, r, int64(size))})
	}
	drafts := slices.Concat(small, random, extreme)
	tests := make([]Test, count)
	for i := range tests {
		d := drafts[i*(len(drafts)-1)/max(count-1, 1)]
		tests[i] = solved(d.name, d.content, d.text())
	}
	return tests
}

// SmallTests yields small random tests without end. They repeat only once the problem has run out of new ones.
func (p *Problem) SmallTests(seed uint64) iter.Seq[Test] {
	return func(yield func(Test) bool) {
		r := rand.New(rand.NewPCG(seed, smallStream))
		seen := inputs{}
		for {
			c := seen.drawNew(p.family, r, smallSize)
			if !yield(solved("random", c, c.text())) {
				return
			}
		}
	}
}

// inputs is a set of inputs, which it knows by their hashes.
type inputs map[[sha256.Size]byte]bool

func (s inputs) has(text []byte) bool { return s[sha256.Sum256(text)] }

// add adds an input, and reports whether it is new.
func (s inputs) add(text []byte) bool {
	before := len(s)
	s[sha256.Sum256(text)] = true
	return len(s) > before
}

// drawNew adds and returns a random content that is not in the set. If it cannot find one, it empties the set first.
func (s inputs) drawNew(f family, r *rand.Rand, size int64) content {
	const patience = 20_000
	for {
		for range patience {
			if c := f.random(r, size); s.add(c.text()) {
				return c
			}
		}
		clear(s)
	}
}

// upTo returns a random number from 1 to most.
func upTo(r *rand.Rand, most int64) int64 { return 1 + r.Int64N(most) }

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }
