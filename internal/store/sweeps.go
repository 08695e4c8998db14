package store

import (
	"context"
	"encoding/hex"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
	"cairn/internal/sweep"
	"cairn/model"
)

// Sweep is a batch whose slices are ranges of rows, and its question.
type Sweep struct {
	Batch
	Question
	Error *model.Error // of its first failed slice
}

// Question is what a sweep asks, and what its rows come to so far.
type Question struct {
	QuestionID int64
	Hash       []byte
	Kind       string
	Version    int // of the solver of its rows
	Options    model.SweepOptions
	Remarks    []model.Warning
	Summary    sweep.Summary
	Unsolved   int64 // rows
}

// questionRow is a row of questions_of_sweeps.
type questionRow struct {
	BatchID int64
	Question
	Error *model.Error
}

// withQuestions returns the sweeps of some batches.
func withQuestions(ctx context.Context, tx *postgres.Tx, batches []Batch) ([]Sweep, error) {
	rows, err := postgres.All(ctx, tx, pgx.RowToStructByPos[questionRow], sql("questions_of_sweeps"),
		args{"batches": column(batches, func(b Batch) int64 { return b.BatchID })})
	byBatch := map[int64]questionRow{}
	for _, row := range rows {
		byBatch[row.BatchID] = row
	}
	withQuestion := func(b Batch) Sweep { return Sweep{b, byBatch[b.BatchID].Question, byBatch[b.BatchID].Error} }
	return column(batches, withQuestion), err
}

// Model returns the sweep as the API shows it.
func (s Sweep) Model() model.Sweep {
	c := s.Counts
	return model.Sweep{
		ID:       s.ID,
		Hash:     hex.EncodeToString(s.Hash),
		Kind:     s.Kind,
		Name:     s.Name,
		Labels:   s.Labels,
		State:    s.State,
		Priority: s.Priority,
		Cached:   c.Cached > 0,
		Options:  s.Options,
		Counts: model.RowCounts{
			Total:     c.Total,
			Pending:   c.Pending,
			Solved:    c.Solved,
			Failed:    c.Failed,
			Cancelled: c.Cancelled,
		},
		Best:         append([]model.Row{}, s.Summary.Best...),
		Error:        s.Error,
		WaitingFor:   s.WaitingFor,
		Warnings:     append([]model.Warning{}, s.Remarks...),
		SolveSeconds: s.SolveSeconds,
		SubmittedBy:  s.SubmittedBy,
		CreatedAt:    s.CreatedAt,
		FinishedAt:   s.FinishedAt,
	}
}

// Sweep returns one sweep.
func (s *Store) Sweep(ctx context.Context, id string) (Sweep, error) {
	var found []Sweep
	err := s.Snapshot(ctx, func(tx *postgres.Tx) error {
		batch, err := postgres.One(ctx, tx, scanBatch, sql("batch_by_sweep_id"), args{"sweep_id": model.CleanText(id)})
		if err != nil {
			return orNotFound(err, "no sweep has the id %q", id)
		}
		found, err = withQuestions(ctx, tx, []Batch{batch})
		return err
	})
	if err != nil {
		return Sweep{}, err
	}
	return found[0], nil
}

// Sweeps returns a page of sweeps, newest first.
func (s *Store) Sweeps(
	ctx context.Context, f BatchFilter, cursor string, limit int,
) (page model.Page[Sweep], err error) {
	err = s.search(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		batches, err := batchesPage(ctx, tx, true, f, cursor, limit)
		if err != nil {
			return err
		}
		page.Next = batches.Next
		page.Data, err = withQuestions(ctx, tx, batches.Data)
		return err
	})
	return page, err
}

// sweepKeyPrefix sets the idempotency keys of sweeps apart from those of batches. No header can hold it.
const sweepKeyPrefix = "\n"

// AddSweep stores a sweep, unless its idempotency key is taken, and returns the need of each of its pending slices.
// If an earlier sweep has answered the question, it shares those rows.
func (s *Store) AddSweep(
	ctx context.Context, b NewBatch, q *sweep.Question, need Need,
) (added Upload, pending []Need, err error) {
	if b.IdempotencyKey != "" {
		b.IdempotencyKey = sweepKeyPrefix + b.IdempotencyKey
	}
	id := newPublicID()
	arguments := b.args(id)
	arguments["hash"] = q.Hash[:]
	err = s.Transact(ctx, func(tx *postgres.Tx) (err error) {
		pending = nil
		tx.Queue(sql("hold_sweep_hash"), arguments)
		added, err = uploadUnderKey(ctx, tx, b)
		if !errors.Is(err, pgx.ErrNoRows) {
			return err
		}
		questionID, cached, err := findOrAddQuestion(ctx, tx, q)
		if err != nil {
			return err
		}
		arguments["question"] = questionID
		added.ID = id
		if added.BatchID, err = postgres.Value[int64](ctx, tx, sql("add_sweep"), arguments); err != nil {
			return err
		}
		if cached {
			insertRanges(tx, added.BatchID, 0, []sweep.Span{{To: q.Rows}}, need, model.Solved)
			return nil
		}
		pending, err = addFirstSlices(ctx, tx, added.BatchID, q, need)
		return err
	})
	return added, pending, err
}

// addFirstSlices cuts a new sweep into slices, and returns their needs. A duplicate of an unfinished sweep
// will most likely only share that one's answer, which is one short piece of work.
func addFirstSlices(ctx context.Context, tx *postgres.Tx, batchID int64, q *sweep.Question, need Need) ([]Need, error) {
	isDuplicate, err := postgres.Value[bool](ctx, tx, sql("sweep_is_unfinished"), args{"hash": q.Hash[:]})
	if err != nil {
		return nil, err
	}
	spans := q.FirstSpans()
	if isDuplicate {
		spans = []sweep.Span{{To: q.Rows}}
		need.Length = Short
	}
	insertRanges(tx, batchID, 0, spans, need, model.Pending)
	return slices.Repeat([]Need{need}, len(spans)), nil
}

// LendPriorities has each sweep go on at the priority of any more urgent one that waits for its answer.
func (s *Store) LendPriorities(ctx context.Context) error {
	_, err := postgres.Exec(ctx, s.DB, sql("lend_priorities"), nil)
	return err
}

func findOrAddQuestion(ctx context.Context, tx *postgres.Tx, q *sweep.Question) (id int64, found bool, err error) {
	arguments := args{
		"hash": q.Hash[:], "kind": q.Kind.Name, "version": q.Kind.Version, "options": q.Options,
		"subject": q.Subject, "warnings": q.Warnings, "rows": q.Rows,
	}
	id, err = postgres.Value[int64](ctx, tx, sql("answered_question"), arguments)
	if !errors.Is(err, pgx.ErrNoRows) {
		return id, true, err
	}
	id, err = postgres.Value[int64](ctx, tx, sql("add_question"), arguments)
	return id, false, err
}

// DeleteSweep cancels a sweep and forgets it. Its rows go too, unless another sweep shares them.
func (s *Store) DeleteSweep(ctx context.Context, found Sweep) error {
	err := s.control(ctx, found.BatchID, func(tx *postgres.Tx) error {
		if err := cancel(ctx, tx, found.BatchID); err != nil {
			return err
		}
		return dropSweep(ctx, tx, found.BatchID)
	})
	if err != nil {
		return err
	}
	return repeat(ctx, s.RemoveUnaskedRows)
}

// dropSweep removes a sweep that has ended. Its receivers first get the event of that ending, if it is still owed.
func dropSweep(ctx context.Context, tx *postgres.Tx, id int64) error {
	if err := announce(ctx, tx, []int64{id}); err != nil {
		return err
	}
	arguments := args{"batch": id}
	tx.Queue(sql("drop_slices_of_sweep"), arguments)
	// The look for other sweeps comes after the lock, and so sees any that was being added.
	tx.Queue(sql("lock_question_of_sweep"), arguments)
	tx.Queue(sql("give_up_question"), arguments)
	tx.Queue(sql("drop_batch"), arguments)
	return nil
}

// RemoveUnaskedRows removes some rows of a question that no sweep has, and then the question.
// It reports whether there was one.
func (s *Store) RemoveUnaskedRows(ctx context.Context) (more bool, err error) {
	return postgres.Value[bool](ctx, s.DB, sql("drop_unasked_rows"), nil)
}
