package judge_test

import (
	"bytes"
	"slices"
	"sync"
	"testing"

	"cairn/internal/problem"
	h "cairn/test/harness"
)

// sets holds each problem's default set, which is made when a test first needs it. Some are slow to make, so the tests
// of the sets themselves share them with those of the judge.
var sets = map[string]func() []problem.Test{}

func init() {
	for _, p := range problem.All {
		sets[p.ID] = sync.OnceValue(func() []problem.Test { return p.Generate(problem.DefaultCount, 1) })
	}
	sets["cf1105d"] = sets["boj16920"]
}

func TestTheTwoBoardProblemsAreTheSame(t *testing.T) {
	codeforces := h.Must(problem.Find("cf1105d"))(t)
	baekjoon := h.Must(problem.Find("boj16920"))(t)
	h.Equal(t, "statement", codeforces.Statement(), baekjoon.Statement())
}

func TestGeneratedSetsAreValidDistinctAndReachTheLimits(t *testing.T) {
	t.Parallel()
	extremes := map[string][]string{ // how some input must start
		"boj16920":           {"1 1 1\n", "1000 1000 9\n1000000000 ", "1 1000 ", "1000 1 "},
		"boj9655":            {"1\n", "1000\n"},
		"boj9660":            {"2147483648\n", "1000000000000\n"},
		"boj9662":            {"1000000000\n22\n", "1000000000\n1\n22\n", "1000000000\n7\n2 7 10 12 15 20 22\n"},
		"boj11694":           {"100\n1 1 1 1 ", "99\n1 1 1 1 ", "100\n2000000000 "},
		"atcoder-dp-k":       {"100 100000\n", "1 100000\n100000\n"},
		"cses1730":           {"200000\n", "1\n200000\n"},
		"kattis-bachetsgame": {"1000000 10 "},
		"poj2960":            {"100 ", "1 10000\n"},
	}
	for _, p := range problem.All {
		t.Run(p.ID, func(t *testing.T) {
			t.Parallel()
			tests := sets[p.ID]()
			inputs := map[string]bool{}
			for _, test := range tests {
				h.Check(t, p.Validate(bytes.NewReader(test.Input)))
				inputs[string(test.Input)] = true
			}
			if len(inputs) != problem.DefaultCount {
				t.Errorf("the set has %d distinct inputs", len(inputs))
			}
			for _, start := range extremes[p.ID] {
				starts := func(test problem.Test) bool { return bytes.HasPrefix(test.Input, []byte(start)) }
				if !slices.ContainsFunc(tests, starts) {
					t.Errorf("no input starts with %q", start)
				}
			}
		})
	}
}
