package judge

import (
	"context"
	"iter"
	"time"

	"cairn/internal/problem"
	"cairn/internal/process"
)

// shrinkRuns is the most runs that shrinking may take. It is a count and no time, so that the same seed finds the same
// counterexample on any machine.
const shrinkRuns = 3000

// cost returns how many runs this one counts as. A large input or a slow run makes it count as many.
func (r run) cost() int {
	const (
		bytesOfOne   = 64 << 10
		timeOfTwenty = 100 * time.Millisecond
	)
	switch r.result.Exceeded {
	case process.IdleLimit:
		return shrinkRuns / 2
	case process.CPULimit, process.MemoryLimit:
		return shrinkRuns / 6
	}
	return 1 + len(r.test.Input)/bytesOfOne + 20*int(r.result.CPU/timeOfTwenty)
}

// shrink replaces the failure by the smallest that it finds with the same verdict.
func (t *trial) shrink(ctx context.Context) (err error) {
	spent := t.failure.cost()
	mayGoOn := func() bool { return err == nil && spent < shrinkRuns }
	t.Problem.Shrink(t.failure.test, func(tests iter.Seq[problem.Test]) (problem.Test, bool) {
		var r run
		for r, err = range t.runAll(ctx, while(tests, mayGoOn)) {
			if err != nil {
				break
			}
			spent += r.cost()
			t.show(float64(spent)/shrinkRuns, "%s, shrinking %d bytes", t.failure.verdict, len(t.failure.test.Input))
			if r.verdict == t.failure.verdict {
				t.failure = &r
				return r.test, true
			}
			if !mayGoOn() {
				break
			}
		}
		return problem.Test{}, false
	})
	return err
}
