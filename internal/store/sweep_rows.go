package store

import (
	"context"
	"reflect"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
	"cairn/internal/sweep"
)

// notInFeed is the feed's number of a slice that has no items.
const notInFeed = `-1`

// addSpans makes a slice of each span. One that starts out solved is cached.
func addSpans(statements *pgx.Batch, batchID int64, spans []sweep.Span, need Need, state model.State) {
	statements.Queue(`
		INSERT INTO slices (batch_id, first_index, last_index, size, state, cached, needs, class, overstayed)
		SELECT $1, first, beyond - 1, beyond - first, $4, $4 = 'solved', $5, $6, $7 FROM unnest($2::bigint[], $3::bigint[]) s (first, beyond)`,
		batchID, column(spans, func(s sweep.Span) int64 { return s.From }), column(spans, func(s sweep.Span) int64 { return s.To }),
		state, need.Skill, need.storedClass(), need.Overstayed)
}

// QuestionOf returns the question of a leased slice.
func (s *Store) QuestionOf(ctx context.Context, l Lease) (q Question, err error) {
	found, err := all(ctx, s.pool, pgx.RowToStructByPos[Question],
		`SELECT `+questionColumns+` FROM sweep_questions q WHERE id = (SELECT question_id FROM batches WHERE id = $1)`, l.BatchID)
	if err = fenced(int64(len(found)), err); err != nil {
		return q, err
	}
	return found[0], nil
}

// Subject returns what a question is asked of.
func (s *Store) Subject(ctx context.Context, q Question) ([]byte, error) {
	subject, err := one[[]byte](ctx, s.pool, `SELECT subject FROM sweep_questions WHERE id = $1`, q.QuestionID)
	return subject, orNotFound(err, sweepDeleted)
}

const sweepDeleted = "the sweep has been deleted"

// Turn is what became of a slice's rows: the first are solved or have failed, and the rest go on in new slices.
type Turn struct {
	QuestionID int64
	Sheet      sweep.Sheet
	*sweep.Part
	Failure *model.Error // of the rows up to the part's next
	Rest    []sweep.Span
}

// SettleRows ends a lease. The rows, their summary and the slices commit together, or, if the lease is lost, not at all.
func (s *Store) SettleRows(ctx context.Context, l Lease, t Turn) error {
	state := model.Solved
	if t.Failure != nil {
		state = model.Failed
	}
	return s.transact(ctx, func(tx pgx.Tx) error {
		var statements pgx.Batch
		statements.Queue(shareBatch, l.BatchID)
		statements.Queue(`SELECT hold_slice($1, $2)`, l.SliceID, l.Generation)
		statements.Queue(`
			UPDATE slices SET `+endLease+`, state = $2, error = $3, errors = 0, last_index = $4::bigint - 1, size = $4::bigint - first_index,
				solve_seconds = $5, changed_at = clock_timestamp(), feed_number = `+notInFeed+`
			WHERE id = $1`, l.SliceID, state, t.Failure, t.Next, l.SolveSeconds)
		addSpans(&statements, l.BatchID, t.Rest, l.Need, model.Pending)
		if err := send(ctx, tx, &statements); err != nil || t.Failure != nil {
			return err
		}
		_, err := tx.CopyFrom(ctx, pgx.Identifier{"sweep_rows"}, []string{"question_id", "first_index", "size", "data"},
			pgx.CopyFromSlice(len(t.Chunks), func(i int) ([]any, error) {
				return []any{t.QuestionID, t.Chunks[i].First, t.Chunks[i].Rows, t.Chunks[i].Data}, nil
			}))
		if err != nil {
			return err
		}
		// This lock is the only one that a sweep's workers wait for, so it comes last.
		before, err := one[sweep.Summary](ctx, tx, `UPDATE sweep_questions SET unsolved = unsolved - $2 WHERE id = $1 RETURNING summary`, t.QuestionID, t.Next-l.First)
		if err != nil {
			return err
		}
		if after := before.Plus(t.Summary, t.Sheet); !reflect.DeepEqual(after, before) {
			_, err = exec(ctx, tx, `UPDATE sweep_questions SET summary = $2 WHERE id = $1`, t.QuestionID, after)
		}
		return err
	})
}

// SaveRechosen keeps the summary of a whole answer. Where Postgres takes no writes, it is chosen again the next time.
func (s *Store) SaveRechosen(ctx context.Context, q Question) error {
	_, err := exec(ctx, s.pool, `UPDATE sweep_questions SET summary = $2, rechosen = true WHERE id = $1`, q.QuestionID, q.Summary)
	if refusesWrites(err) {
		return nil
	}
	return err
}

// Chunks yields the stored chunks of a question, from the one that has an index or else the next. It holds no connection meanwhile.
func (s *Store) Chunks(ctx context.Context, q Question, from int64) sweep.Chunks {
	return func(yield func(sweep.Chunk, error) bool) {
		for from, limit := from, 2; ; limit = min(4*limit, 128) {
			chunks, err := all(ctx, s.pool, pgx.RowToStructByPos[sweep.Chunk], `
				SELECT first_index, size, data FROM sweep_rows
				WHERE question_id = $1 AND first_index + size > $2
					AND first_index >= coalesce((SELECT max(first_index) FROM sweep_rows WHERE question_id = $1 AND first_index <= $2), 0)
				ORDER BY first_index LIMIT $3`, q.QuestionID, from, limit)
			if err == nil { // rows that are being removed must not read as a gap, or as the end
				_, err = one[bool](ctx, s.pool, `SELECT true FROM sweep_questions WHERE id = $1 AND hash IS NOT NULL`, q.QuestionID)
			}
			if err != nil {
				yield(sweep.Chunk{}, orNotFound(err, sweepDeleted))
				return
			}
			for _, chunk := range chunks {
				if from = chunk.First + chunk.Rows; !yield(chunk, nil) {
					return
				}
			}
			if len(chunks) < limit {
				return
			}
		}
	}
}
