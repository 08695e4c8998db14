package store

import (
	"context"
	"errors"
	"reflect"

	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
	"cairn/internal/sweep"
	"cairn/model"
)

// insertRanges makes a slice of each range of rows.
// If they are the rest of a slice, from is its id, and otherwise zero.
func insertRanges(tx *postgres.Tx, batchID, from int64, spans []sweep.Span, need Need, state model.State) {
	tx.Queue(sql("add_ranges_of_rows"), need.args(args{
		"batch": batchID, "slice": from, "state": state,
		"firsts":  column(spans, func(s sweep.Span) int64 { return s.From }),
		"beyonds": column(spans, func(s sweep.Span) int64 { return s.To }),
	}))
}

// QuestionOf returns the question of a leased slice.
func (s *Store) QuestionOf(ctx context.Context, l Lease) (Question, error) {
	found, err := postgres.One(ctx, s.DB, pgx.RowToStructByPos[questionRow], sql("questions_of_sweeps"),
		args{"batches": []int64{l.BatchID}})
	return found.Question, orLeaseLost(err)
}

// Turn is what became of a slice's rows: the first are solved or have failed, and the rest go on in new slices.
type Turn struct {
	QuestionID int64
	Sheet      sweep.Sheet
	*sweep.Part
	Failure  *model.Error // of the rows up to the part's next
	Rest     []sweep.Span
	RestNeed Need
}

// SettleRows ends a lease. The rows, their summary and the slices commit together, unless the lease is lost.
//
// Some sweeps choose their best rows anew once they have them all. The slice that brings the last rows
// of such a one stays pending, and its next worker ends it with [Store.FinishSweep].
func (s *Store) SettleRows(ctx context.Context, l Lease, t Turn) error {
	err := s.Transact(ctx, func(tx *postgres.Tx) (err error) {
		tx.Queue(sql("share_batch"), l.args())
		tx.Queue(sql("hold_slice"), l.args())
		insertRanges(tx, l.BatchID, l.SliceID, t.Rest, t.RestNeed, model.Pending)
		state := model.Failed
		if t.Failure == nil {
			state, err = storeTurn(ctx, tx, l, t)
		}
		endTurn(tx, l, t.Next, state, t.Failure)
		return err
	})
	return orLeaseLost(err)
}

// storeTurn adds a turn's rows, and returns the state in which that leaves its slice.
func storeTurn(ctx context.Context, tx *postgres.Tx, l Lease, t Turn) (model.State, error) {
	complete, err := addRows(ctx, tx, t, t.Next-l.First)
	if _, choosesAnew := t.Sheet.(sweep.Rechooser); complete && choosesAnew {
		return model.Pending, err
	}
	return model.Solved, err
}

// addRows stores a turn's rows and summary, and reports whether the question now has all its rows.
func addRows(ctx context.Context, tx *postgres.Tx, t Turn, rows int64) (complete bool, err error) {
	tx.Queue(sql("add_chunks"), args{
		"question": t.QuestionID,
		"firsts":   column(t.Chunks, func(c sweep.Chunk) int64 { return c.First }),
		"sizes":    column(t.Chunks, func(c sweep.Chunk) int64 { return c.Rows }),
		"data":     column(t.Chunks, func(c sweep.Chunk) []byte { return c.Data }),
	})
	type progress struct {
		Unsolved int64
		Summary  sweep.Summary
	}
	before, err := postgres.One(ctx, tx, pgx.RowToStructByPos[progress], sql("count_off_rows"),
		args{"question": t.QuestionID, "rows": rows})
	if err != nil {
		return false, err
	}
	complete = before.Unsolved == 0
	_, choosesAnew := t.Sheet.(sweep.Rechooser)
	summary := before.Summary.Plus(t.Summary, t.Sheet)
	if complete || !reflect.DeepEqual(summary, before.Summary) {
		finished := complete && !choosesAnew
		tx.Queue(sql("save_summary"), args{"question": t.QuestionID, "summary": summary, "finished": finished})
	}
	return complete, nil
}

func endTurn(tx *postgres.Tx, l Lease, beyond int64, state model.State, failure *model.Error) {
	arguments := l.args()
	arguments["beyond"] = beyond
	arguments["state"] = state
	arguments["error"] = failure
	tx.Queue(sql("end_turn"), arguments)
}

// FinishSweep stores the final summary of a question that has all its rows, and ends the last lease of its sweep.
func (s *Store) FinishSweep(ctx context.Context, l Lease, q Question) error {
	err := s.Transact(ctx, func(tx *postgres.Tx) error {
		tx.Queue(sql("hold_slice"), l.args())
		tx.Queue(sql("save_summary"), args{"question": q.QuestionID, "summary": q.Summary, "finished": true})
		endTurn(tx, l, l.Last+1, model.Solved, nil)
		return nil
	})
	return orLeaseLost(err)
}

// RestartSweep drops the rows and the slices of a leased slice's sweep, which then starts again under a newer solver.
func (s *Store) RestartSweep(ctx context.Context, l Lease, q Question, version int, need Need) error {
	err := s.control(ctx, l.BatchID, func(tx *postgres.Tx) error {
		tx.Queue(sql("hold_slice"), l.args())
		tx.Queue(sql("restart_sweep"), need.args(args{
			"batch": l.BatchID, "question": q.QuestionID, "version": version, "priority": l.Priority,
		}))
		return nil
	})
	return orLeaseLost(err)
}

// IsAnswered reports whether some sweep has answered the same as a question, under that solver or a later one.
func (s *Store) IsAnswered(ctx context.Context, q Question) (bool, error) {
	return postgres.Value[bool](ctx, s.DB, sql("question_is_answered"), args{"hash": q.Hash, "version": q.Version})
}

// ShareAnswer ends the sweep of a leased slice as cached, with the rows of one that has answered the same.
// If that one has been deleted meanwhile, it only hands the slice back.
func (s *Store) ShareAnswer(ctx context.Context, l Lease, q Question) error {
	err := s.control(ctx, l.BatchID, func(tx *postgres.Tx) error {
		tx.Queue(sql("hold_slice"), l.args())
		arguments := l.Need.args(args{
			"batch": l.BatchID, "question": q.QuestionID, "hash": q.Hash, "version": q.Version,
		})
		answered, err := postgres.Value[int64](ctx, tx, sql("answered_question"), arguments)
		if err != nil {
			return err
		}
		arguments["answered"] = answered
		tx.Queue(sql("share_answer"), arguments)
		return nil
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return s.Release(ctx, l, 0)
	}
	return orLeaseLost(err)
}
