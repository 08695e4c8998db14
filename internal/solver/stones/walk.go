package stones

import "context"

// walkable is the largest heap, about a minute away, that is worth walking to
// when memory allows one window but not the two that a search for a cycle takes.
const walkable = 1 << 36

// leastLimit is the least memory that any caller gives a solve.
const leastLimit = 1 << 20

// walkProves reports whether a walk to the heap proves the rule's cycle on its way, whatever the memory limit.
// An outcome includes the cycle only then. That keeps it independent of the other heaps of the call, of the memo
// and of the limit.
func walkProves(rule Rule, c Cycle, heap int64) bool {
	alwaysSearches := heap/4 > rule.window() && (heap > walkable || 2*8*ringWords(rule) <= leastLimit)
	return alwaysSearches && heap >= c.provenAt(rule.window())
}

// walk answers questions by running the programme up to their heaps, or up to
// a cycle if that comes first. On an error it returns those left open.
func walk(ctx context.Context, rule Rule, open questions, limit int64) (questions, error) {
	for ; len(open) > 0 && open[0].heap < rule.Moves[0]; open = open[1:] {
		open[0].answer(rule, nil) // no move is legal
	}
	for ; len(open) > 0; open = open[:len(open)-1] {
		heap := open.largest()
		legal := rule.upTo(heap)
		need := 8 * ringWords(legal)
		cycleHelps := heap/4 > legal.window()
		switch {
		case cycleHelps && 2*need <= limit:
			return walkToCycle(ctx, legal, open, len(legal.Moves) == len(rule.Moves))
		case cycleHelps && heap > walkable:
			need *= 2
		case need <= limit:
			return walkToHeaps(ctx, newSequence(legal), open)
		}
		open[len(open)-1].outcome.Err = windowError(legal, need)
	}
	return nil, nil
}

func walkToHeaps(ctx context.Context, s *sequence, open questions) (questions, error) {
	for ; len(open) > 0; open = open[1:] {
		if err := s.advancePast(ctx, open[0].heap); err != nil {
			return open, err
		}
		open[0].answer(s.rule, s.loses)
	}
	return nil, nil
}

// walkToCycle answers heaps as it passes them, and folds those beyond the
// cycle into its first period. The cycle is reported if it is that of the whole rule.
func walkToCycle(ctx context.Context, rule Rule, open questions, whole bool) (questions, error) {
	s := newSearch(rule)
	found, err := remember(rule, effort{}, func() (*table, error) {
		for ; len(open) > 0; open = open[1:] {
			if err := s.runPast(ctx, open[0].heap); err != nil {
				return nil, err
			}
			if s.period != 0 {
				cycle, err := s.cycle(ctx)
				return &table{Cycle: cycle}, err
			}
			open[0].answer(rule, s.loses)
		}
		return nil, errNothingLearnt
	})
	if len(open) == 0 {
		return nil, nil
	}
	if err != nil {
		return open, err
	}
	for i, q := range open {
		// Folding stops one window above the start, so that every move stays legal and leads into the cycle.
		open[i].heap = found.fold(q.heap, rule.window())
		if whole && walkProves(rule, found.Cycle, q.heap) {
			q.outcome.Cycle = new(found.Cycle)
		}
	}
	open.sort()
	s.restart()
	return walkToHeaps(ctx, s.sequence, open)
}
