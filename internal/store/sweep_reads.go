package store

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
	"cairn/internal/sweep"
	"cairn/model"
)

// ErrQuestionGone says that a question was given up while it was being read. Either its sweep has been deleted,
// or that has another question now: see [Store.ShareAnswer] and [Store.RestartSweep].
var ErrQuestionGone = model.Errorf(model.NotFound, "the sweep has been deleted")

func orQuestionGone(err error) error {
	if errors.Is(err, pgx.ErrNoRows) {
		return ErrQuestionGone
	}
	return err
}

// Subject returns what a question is asked of.
func (s *Store) Subject(ctx context.Context, q Question) ([]byte, error) {
	subject, err := postgres.Value[[]byte](ctx, s.DB, sql("subject"), args{"question": q.QuestionID})
	return subject, orQuestionGone(err)
}

// FirstPendingRow returns the first row of a sweep, from some index on, that is still being worked out, or nil.
func (s *Store) FirstPendingRow(ctx context.Context, found Sweep, from int64) (*int64, error) {
	return postgres.Value[*int64](ctx, s.DB, sql("first_pending_row"), args{"batch": found.BatchID, "from": from})
}

// Chunks yields the stored chunks of a question, from the one that has an index or else the next.
// It holds no connection meanwhile.
func (s *Store) Chunks(ctx context.Context, q Question, from int64) sweep.Chunks {
	return func(yield func(sweep.Chunk, error) bool) {
		next := from
		for limit := 2; ; limit = min(4*limit, 128) {
			chunks, err := s.someChunks(ctx, q, next, limit)
			if err != nil {
				yield(sweep.Chunk{}, err)
				return
			}
			for _, chunk := range chunks {
				next = chunk.First + chunk.Rows
				if !yield(chunk, nil) {
					return
				}
			}
			if len(chunks) < limit {
				return
			}
		}
	}
}

func (s *Store) someChunks(ctx context.Context, q Question, from int64, limit int) ([]sweep.Chunk, error) {
	arguments := args{"question": q.QuestionID, "from": from, "limit": limit}
	chunks, err := postgres.All(ctx, s.DB, pgx.RowToStructByPos[sweep.Chunk], sql("chunks"), arguments)
	if err != nil {
		return nil, err
	}
	// Rows that are being removed must not read as a gap, or as the end.
	_, err = postgres.Value[bool](ctx, s.DB, sql("question_is_asked"), arguments)
	return chunks, orQuestionGone(err)
}
