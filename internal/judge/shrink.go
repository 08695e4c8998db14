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

// cost returns how many runs this one counts as. Each whole step of its input and of its CPU time adds to that.
func (t *trial) cost(r run) int {
	const (
		stepBytes   = 64 << 10
		stepTime    = 100 * time.Millisecond
		runsPerStep = 20
	)
	spent := min(r.result.CPU, t.TimeLimit)
	if r.result.Exceeded == process.ClockLimit {
		spent = t.clockLimit()
	}
	return 1 + len(r.test.Input)/stepBytes + int(spent/stepTime)*runsPerStep
}

// shrink replaces the failure by the smallest that it finds with the same verdict.
func (t *trial) shrink(ctx context.Context) (err error) {
	spent := t.cost(*t.failure)
	mayGoOn := func() bool { return err == nil && spent < shrinkRuns }
	t.Problem.Shrink(t.failure.test, func(tests iter.Seq[problem.Test]) (problem.Test, bool) {
		var r run
		for r, err = range t.runAll(ctx, while(tests, mayGoOn)) {
			if err != nil {
				break
			}
			spent += t.cost(r)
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
