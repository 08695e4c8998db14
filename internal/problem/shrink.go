package problem

import (
	"bytes"
	"cmp"
	"iter"
	"math/rand/v2"
	"slices"
)

// FirstFailing returns the first of some tests on which a program fails, and reports whether there is one.
// It may look at tests beyond that one, and it may give up early.
type FirstFailing func(iter.Seq[Test]) (Test, bool)

// Shrink looks for ever smaller valid tests on which a program fails too, and returns the last that it found.
// It goes on until nothing smaller fails, or until firstFailing refuses to look any more.
func (p *Problem) Shrink(failed Test, firstFailing FirstFailing) Test {
	s := shrinker{problem: p, firstFailing: firstFailing, tried: inputs{}, name: failed.Name}
	s.keep(failed)
	tiny := p.tinyContents()
	for shrunk := true; shrunk; {
		// A mistake often shows in a tiny test that no step leads to, so some unrelated ones are tried first.
		shorter := func(c content) bool { return len(c.text()) < len(s.best.Input) }
		tiny = slices.DeleteFunc(tiny, func(c content) bool { return !shorter(c) })
		shrunk = s.try(slices.Values(tiny))
		for way := range s.content.smaller() {
			for s.try(s.content.smaller()[way]) {
				shrunk = true
			}
		}
	}
	return s.best
}

// tinyContents returns some tiny random contents, the shortest first.
func (p *Problem) tinyContents() []content {
	const count, size = 400, 4
	r := rand.New(rand.NewPCG(0, tinyStream))
	tiny := make([]content, count)
	for i := range tiny {
		tiny[i] = p.family.random(r, size)
	}
	slices.SortStableFunc(tiny, func(a, b content) int { return cmp.Compare(len(a.text()), len(b.text())) })
	return tiny
}

type shrinker struct {
	problem      *Problem
	firstFailing FirstFailing
	tried        inputs

	name    string
	best    Test
	content content // of best
}

func (s *shrinker) keep(failed Test) {
	s.best = failed
	s.tried.add(failed.Input)
	s.content, _ = s.problem.family.read(bytes.NewReader(failed.Input)) // Every test's input can be read.
}

// try keeps the first of some contents on which the program fails, and reports whether there was one.
func (s *shrinker) try(contents iter.Seq[content]) bool {
	var offered [][]byte
	failed, found := s.firstFailing(func(yield func(Test) bool) {
		repeats := inputs{}
		for c := range contents {
			text := c.text()
			if s.tried.has(text) || !repeats.add(text) || !s.problem.isValid(text) {
				continue
			}
			offered = append(offered, text)
			if !yield(solved(s.name, c, text)) {
				return
			}
		}
	})
	for _, text := range offered {
		if found && bytes.Equal(text, failed.Input) {
			// How many more were offered depends on the number of cores, which must not change the outcome.
			s.keep(failed)
			break
		}
		s.tried.add(text)
	}
	return found
}

// cuts yields the parts to cut from a list of n things, as from and to: its halves, its quarters and so on.
// Once there are many parts of a length, it yields only the last. No part is the whole list.
func cuts(n int) iter.Seq2[int, int] {
	const many = 16
	return func(yield func(int, int) bool) {
		for length := n; length > 1; {
			length = (length + 1) / 2
			for to := n; to > 0; to -= length {
				if !yield(max(to-length, 0), to) {
					return
				}
				if n/length > many {
					break
				}
			}
		}
	}
}

// shorterLists yields a list with each of its cuts made.
func shorterLists[T any](list []T) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		for from, to := range cuts(len(list)) {
			if !yield(slices.Concat(list[:from], list[to:])) {
				return
			}
		}
	}
}

// fewSmall is how many of the smallest values are tried one by one, for a number that is one of many.
const fewSmall = 8

// lowerNumbers returns numbers below n, in ascending order: each from least to dense, the powers of two, and numbers
// ever closer to n.
func lowerNumbers(n, least, dense int64) (lower []int64) {
	for small := least; small <= min(dense, n-1); small++ {
		lower = append(lower, small)
	}
	for power := int64(1); power < n; power *= 2 {
		lower = append(lower, power)
	}
	for step := n / 2; step > 0; step /= 2 {
		lower = append(lower, n-step)
	}
	slices.Sort(lower)
	return slices.Compact(lower)
}

// lowerLists yields a list with each of its numbers lowered in turn.
func lowerLists(list []int64, least, dense int64) iter.Seq[[]int64] {
	return func(yield func([]int64) bool) {
		for i, n := range list {
			for _, lower := range lowerNumbers(n, least, dense) {
				if !yield(replaced(list, i, lower)) {
					return
				}
			}
		}
	}
}

// replaced returns a copy of a list with one element replaced.
func replaced[T any](list []T, index int, element T) []T {
	list = slices.Clone(list)
	list[index] = element
	return list
}
