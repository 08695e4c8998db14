package jobs

import (
	"context"

	"cairn/internal/store"
	"cairn/internal/sweep"
)

// StoredSweep is a sweep together with its question. Reading a sweep's rows or its subject takes one.
type StoredSweep = store.Sweep

// ErrQuestionGone says that a StoredSweep is out of date. Find the sweep again, to learn whether it still exists.
var ErrQuestionGone = store.ErrQuestionGone

// FindSweep returns a sweep as it is stored. [Service.Sweep] returns it as users see it.
func (s *Service) FindSweep(ctx context.Context, id string) (StoredSweep, error) {
	return s.store.Sweep(ctx, id)
}

// Subject returns what a sweep's question is about, such as the cells of its map.
func (s *Service) Subject(ctx context.Context, found StoredSweep) ([]byte, error) {
	return s.store.Subject(ctx, found.Question)
}

// Chunks yields all of a sweep's finished rows, still packed.
func (s *Service) Chunks(ctx context.Context, found StoredSweep) sweep.Chunks {
	return s.store.Chunks(ctx, found.Question, 0)
}
