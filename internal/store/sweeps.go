package store

import (
	"context"
	"encoding/hex"
	"errors"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
	"cairn/internal/sweep"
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
	Options    model.SweepOptions
	Remarks    []model.Warning
	Summary    sweep.Summary
	Rechosen   bool
}

const questionColumns = `q.id, q.hash, q.kind, q.options, q.warnings, q.summary, q.rechosen`

func (q *Question) targets() []any {
	return []any{&q.QuestionID, &q.Hash, &q.Kind, &q.Options, &q.Remarks, &q.Summary, &q.Rechosen}
}

// selectSweeps reads sweeps b.
const selectSweeps = `SELECT ` + batchColumns + `, ` + questionColumns + `,
		(SELECT error FROM slices WHERE batch_id = b.id AND state = 'failed' ORDER BY first_index LIMIT 1)
	FROM ` + countedBatches + `, LATERAL (SELECT * FROM sweep_questions WHERE id = b.question_id OFFSET 0) q `

func scanSweep(row pgx.CollectableRow) (s Sweep, err error) {
	err = s.scan(row, append(s.targets(), &s.Error)...)
	return s, err
}

// Model returns the sweep as the API shows it.
func (s Sweep) Model() model.Sweep {
	c := s.Counts
	return model.Sweep{
		ID: s.ID, Hash: hex.EncodeToString(s.Hash), Kind: s.Kind, Name: s.Name, Labels: s.Labels, State: s.State, Priority: s.Priority, Cached: c.Cached > 0,
		Options: s.Options, Counts: model.RowCounts{Total: c.Total, Pending: c.Pending, Solved: c.Solved, Failed: c.Failed, Cancelled: c.Cancelled},
		Best: append([]model.Row{}, s.Summary.Best...), Error: s.Error, WaitingFor: s.WaitingFor, Warnings: append([]model.Warning{}, s.Remarks...),
		SolveSeconds: s.SolveSeconds, CreatedAt: s.CreatedAt, FinishedAt: s.FinishedAt,
	}
}

const noSuchSweep = "no sweep has the id %q"

// Sweep returns one sweep.
func (s *Store) Sweep(ctx context.Context, id string) (Sweep, error) {
	rows, _ := s.pool.Query(ctx, selectSweeps+`WHERE b.sweep_id = $1`, model.CleanText(id))
	found, err := pgx.CollectExactlyOneRow(rows, scanSweep)
	return found, orNotFound(err, noSuchSweep, id)
}

// Sweeps returns a page of sweeps, newest first.
func (s *Store) Sweeps(ctx context.Context, f model.BatchFilter, cursor string, limit int) (model.Page[Sweep], error) {
	return newestBatches(ctx, s, `b.sweep_id IS NOT NULL`, selectSweeps, scanSweep, f, cursor, limit, func(q *search, p batchPick) string {
		return `SELECT id FROM batches WHERE sweep_id IS NOT NULL AND ` + p.holds(q, "id") + ` ORDER BY id DESC`
	})
}

// sweepKeys sets the idempotency keys of sweeps apart from those of batches. No header can hold it.
const sweepKeys = "\n"

// AddSweep stores a sweep, and returns its id and key. If an earlier one has answered the question, it shares those rows.
func (s *Store) AddSweep(ctx context.Context, b NewBatch, q *sweep.Question, need Need) (added Upload, err error) {
	if b.IdempotencyKey != "" {
		b.IdempotencyKey = sweepKeys + b.IdempotencyKey
	}
	err = s.transact(ctx, func(tx pgx.Tx) error {
		err := tx.QueryRow(ctx, `SELECT id, sweep_id, fingerprint, labels FROM batches WHERE idempotency_key = $1`, b.IdempotencyKey).
			Scan(&added.Key, &added.ID, &added.Fingerprint, &added.Labels)
		if !errors.Is(err, pgx.ErrNoRows) {
			return err
		}
		questionID, cached, err := findOrAddQuestion(ctx, tx, q)
		if err != nil {
			return err
		}
		spans, state := q.FirstSpans(), model.Pending
		if cached {
			spans, state = []sweep.Span{{To: q.Rows}}, model.Solved
		}
		added = Upload{ID: newPublicID()}
		added.Key, err = one[int64](ctx, tx, `
			INSERT INTO batches (sweep_id, question_id, fingerprint, name, priority, state, idempotency_key, labels)
			VALUES ($1, $2, $3, $4, $5, 'running', $6, coalesce($7::text[], '{}')) RETURNING id`,
			added.ID, questionID, q.Hash[:], model.Optional(b.Name), b.Priority, model.Optional(b.IdempotencyKey), b.Labels)
		if err != nil {
			return err
		}
		var statements pgx.Batch
		addSpans(&statements, added.Key, spans, need, state)
		return send(ctx, tx, &statements)
	})
	return added, err
}

func findOrAddQuestion(ctx context.Context, tx pgx.Tx, q *sweep.Question) (id int64, found bool, err error) {
	id, err = one[int64](ctx, tx, `SELECT id FROM sweep_questions WHERE hash = $1 AND version >= $2 AND unsolved = 0 ORDER BY id LIMIT 1 FOR SHARE`, q.Hash[:], q.Kind.Version)
	if !errors.Is(err, pgx.ErrNoRows) {
		return id, true, err
	}
	id, err = one[int64](ctx, tx, `
		INSERT INTO sweep_questions (hash, kind, version, options, subject, warnings, unsolved)
		VALUES ($1, $2, $3, $4, coalesce($5::bytea, ''), coalesce($6::json, '[]'), $7) RETURNING id`,
		q.Hash[:], q.Kind.Name, q.Kind.Version, q.Options, q.Subject, q.Warnings, q.Rows)
	return id, false, err
}

// DeleteSweep cancels a sweep and forgets it. Its rows go too, unless another sweep shares them.
func (s *Store) DeleteSweep(ctx context.Context, found Sweep) error {
	err := s.control(ctx, found.Key, func(tx pgx.Tx) error {
		if err := endAndAnnounce(ctx, tx, found.Key); err != nil {
			return err
		}
		return dropSweep(ctx, tx, found.Key)
	})
	if err != nil {
		return err
	}
	return repeat(ctx, s.RemoveUnaskedRows)
}

func dropSweep(ctx context.Context, tx pgx.Tx, key int64) error {
	const question = `(SELECT question_id FROM batches WHERE id = $1)`
	var statements pgx.Batch
	statements.Queue(`DELETE FROM slices WHERE batch_id = $1`, key)
	// The look for other sweeps comes after the lock, and so sees any that was being added.
	statements.Queue(`SELECT FROM sweep_questions WHERE id = `+question+` FOR UPDATE`, key)
	statements.Queue(`UPDATE sweep_questions q SET hash = NULL WHERE id = `+question+` AND NOT EXISTS (SELECT FROM batches WHERE question_id = q.id AND id <> $1)`, key)
	statements.Queue(`DELETE FROM batches WHERE id = $1`, key)
	return send(ctx, tx, &statements)
}

// RemoveUnaskedRows removes some rows of a question that no sweep has, and then the question. It reports whether there was one.
func (s *Store) RemoveUnaskedRows(ctx context.Context) (more bool, err error) {
	return one[bool](ctx, s.pool, `
		WITH unasked AS (
			SELECT id FROM sweep_questions WHERE hash IS NULL LIMIT 1
		), some_rows AS (
			SELECT ctid FROM sweep_rows WHERE question_id = (SELECT id FROM unasked) ORDER BY first_index LIMIT 2000
		), removed AS (
			DELETE FROM sweep_rows WHERE ctid = ANY(ARRAY(SELECT ctid FROM some_rows))
		), emptied AS (
			DELETE FROM sweep_questions WHERE id = (SELECT id FROM unasked) AND NOT EXISTS (SELECT FROM some_rows)
		)
		SELECT EXISTS (SELECT FROM unasked)`)
}
