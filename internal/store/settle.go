package store

import (
	"context"
	"time"

	"cairn/internal/postgres"
	"cairn/model"
)

// Settlement is what became of every job of a slice.
type Settlement struct {
	Results       []NewResult
	AlreadySolved []*LoadedJob // jobs that already had a current result
	Remainders    []Remainder  // all others
}

// Remainder is some unsolved jobs, whose items move to a slice of their own.
type Remainder struct {
	Members []Member
	Need
	State model.State  // pending, failed or cancelled
	Error *model.Error // if failed

	Lapses, Errors int
	Delay          time.Duration // before it is tried
}

// Settle ends a lease. The results and the items' new states commit together, or, if the lease is lost, not at all.
func (s *Store) Settle(ctx context.Context, l Lease, outcome Settlement) error {
	err := s.Transact(ctx, func(tx *postgres.Tx) (err error) {
		planFor(tx, l.Size)
		if len(outcome.Remainders) > 0 {
			tx.Queue(sql("share_batch"), args{"batch": l.BatchID})
		}
		tx.Queue(sql("hold_slice"), l.args())
		solved := l.Size
		if len(outcome.Remainders) > 0 {
			if solved, err = splitOff(ctx, tx, l.Slice, outcome.Remainders, l.SolveSeconds); err != nil || solved == 0 {
				return err
			}
		}
		if err := insertResults(tx, outcome.Results); err != nil {
			return err
		}
		tx.Queue(sql("mark_solved"),
			args{"slice": l.SliceID, "size": solved, "tally": outcome.tally(), "solve_seconds": l.SolveSeconds})
		if l.Length == Long {
			tx.Queue(sql("shorten_duplicates"), l.args())
		}
		return nil
	})
	return orLeaseLost(err)
}

func (s Settlement) tally() *tally {
	var t tally
	for _, r := range s.Results {
		t.add(r.winners(), r.Items)
	}
	for _, w := range s.AlreadySolved {
		t.add(w.Result.Winners, w.Items)
	}
	return &t
}
