package jobs

import (
	"bytes"
	"context"
	"slices"

	"cairn/internal/queue"
	"cairn/internal/store"
	"cairn/internal/sweep"
	"cairn/model"
)

// SubmitSweep stores a sweep, and returns its id.
func (s *Service) SubmitSweep(ctx context.Context, b store.NewBatch, q *sweep.Question) (string, error) {
	class, _ := queue.ClassFor(q.Memory) // the largest has room for any question
	need := store.Need{Skill: sweepSkill(q.Kind.Name, q.Kind.Version), Class: class, Length: store.Long}
	if float64(q.Rows)*q.RowTime.Seconds() <= queue.Quantum.Seconds() {
		need.Length = store.Short
	}
	added, pending, err := s.store.AddSweep(ctx, b, q, need)
	switch {
	case err != nil:
		return "", err
	case added.Fingerprint == nil:
		s.queue.Enqueue(pending...)
	case !bytes.Equal(added.Fingerprint, q.Hash[:]) || !slices.Equal(added.Labels, b.Labels):
		return "", model.Errorf(model.KeyReused,
			"this Idempotency-Key belongs to the sweep %s, which has another question or other labels", added.ID)
	}
	return added.ID, nil
}

// Sweep returns a sweep.
func (s *Service) Sweep(ctx context.Context, id string, wait Wait) (model.Sweep, error) {
	found, err := awaitBatch(ctx, s, wait, func() (store.Sweep, error) { return s.store.Sweep(ctx, id) })
	if err != nil {
		return model.Sweep{}, err
	}
	return s.show(ctx, found)[0], nil
}

// Sweeps returns a page of sweeps, newest first.
func (s *Service) Sweeps(
	ctx context.Context,
	f BatchFilter,
	cursor string,
	limit int,
) (model.Page[model.Sweep], error) {
	page, err := s.store.Sweeps(ctx, f, cursor, limit)
	if err != nil {
		return model.Page[model.Sweep]{}, err
	}
	return model.Page[model.Sweep]{Data: s.show(ctx, page.Data...), Next: page.Next}, nil
}

// show adds what each sweep is waiting for, and its warnings.
func (s *Service) show(ctx context.Context, sweeps ...store.Sweep) []model.Sweep {
	batches := make([]store.Batch, len(sweeps))
	shown := make([]model.Sweep, len(sweeps))
	for i, found := range sweeps {
		batches[i] = found.Batch
	}
	for i, explained := range s.explain(ctx, batches...) {
		found := sweeps[i]
		found.WaitingFor = explained.WaitingFor
		if sheet, err := s.Sheet(found); err == nil {
			found.Remarks = append(found.Remarks, sheet.Warnings(found.Summary)...)
		}
		shown[i] = found.Model()
	}
	return shown
}

// Sheet returns what knows a sweep's rows.
func (s *Service) Sheet(found store.Sweep) (sweep.Sheet, error) {
	kind := s.sweeps.Named(found.Kind)
	if kind == nil {
		return nil, model.Errorf(model.Conflict, "a sweep of the kind %q needs a newer API", found.Kind)
	}
	return kind.Open(found.Options), nil
}

// Rows returns up to so many of a sweep's finished rows, from some index on. If more follow, next is where to go on.
func (s *Service) Rows(
	ctx context.Context, found store.Sweep, from int64, limit int,
) (rows []model.Row, next *int64, err error) {
	sheet, err := s.Sheet(found)
	if err != nil {
		return nil, nil, err
	}
	rows = []model.Row{}
	for row, err := range sweep.RowsOf(sheet, s.store.Chunks(ctx, found.Question, from), from) {
		if err != nil {
			return nil, nil, err
		}
		if len(rows) == limit {
			return rows, new(rows[limit-1].Index + 1), nil
		}
		rows = append(rows, row)
	}
	return rows, nil, nil
}

// RowsPage is Rows for a reader who follows a cursor. Rows finish in no fixed order. So that such a reader
// passes none by, the page ends before the first row that is still pending, and the next one starts there.
// While that row is pending, the next page is empty and the last.
func (s *Service) RowsPage(
	ctx context.Context, found store.Sweep, from int64, limit int,
) (rows []model.Row, next *int64, err error) {
	pending, err := s.store.FirstPendingRow(ctx, found, from)
	if err != nil {
		return nil, nil, err
	}
	rows, next, err = s.Rows(ctx, found, from, limit)
	if pending == nil || next != nil && *next <= *pending {
		return rows, next, err
	}
	rows = slices.DeleteFunc(rows, func(row model.Row) bool { return row.Index >= *pending })
	if len(rows) == 0 {
		return rows, nil, err
	}
	return rows, pending, err
}

// CancelSweep stops what is pending in a sweep. Its finished rows stay.
func (s *Service) CancelSweep(ctx context.Context, id string) (model.Sweep, error) {
	found, err := s.store.Sweep(ctx, id)
	if err != nil {
		return model.Sweep{}, err
	}
	if err := s.store.Cancel(ctx, found.BatchID); err != nil {
		return model.Sweep{}, err
	}
	return s.Sweep(ctx, id, Wait{})
}

// RetrySweep runs a sweep's failed and cancelled rows again.
func (s *Service) RetrySweep(ctx context.Context, id string) (model.Sweep, error) {
	found, err := s.store.Sweep(ctx, id)
	if err != nil {
		return model.Sweep{}, err
	}
	if err := s.retry(ctx, found.BatchID); err != nil {
		return model.Sweep{}, err
	}
	return s.Sweep(ctx, id, Wait{})
}
