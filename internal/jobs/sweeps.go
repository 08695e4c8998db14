package jobs

import (
	"bytes"
	"context"
	"slices"

	"cairn/internal/jobs/queue"
	"cairn/internal/model"
	"cairn/internal/store"
	"cairn/internal/sweep"
)

// SubmitSweep stores a sweep, and returns its id.
func (s *Service) SubmitSweep(ctx context.Context, b store.NewBatch, q *sweep.Question) (string, error) {
	class, _ := queue.ClassFor(q.Memory) // the largest has room for any question
	// It is long work from the start, and so leaves the quick lane to small jobs.
	need := store.Need{Skill: sweepSkill(q.Kind), Track: store.Track{Class: class, Hidden: true, Overstayed: true}}
	added, err := s.Store.AddSweep(ctx, b, q, need)
	switch {
	case err != nil:
		return "", err
	case added.Fingerprint == nil:
		s.Refill(store.Window{BatchID: added.Key, Track: need.Track})
	case !bytes.Equal(added.Fingerprint, q.Hash[:]) || !slices.Equal(added.Labels, b.Labels):
		return "", model.Errorf(model.KeyReused, "this Idempotency-Key belongs to the sweep %s, which has another question or other labels", added.ID)
	}
	return added.ID, nil
}

// Sweep returns a sweep.
func (s *Service) Sweep(ctx context.Context, id string, wait Wait) (model.Sweep, error) {
	found, err := awaitBatch(ctx, s, wait, func() (store.Sweep, error) { return s.Store.Sweep(ctx, id) })
	if err != nil {
		return model.Sweep{}, err
	}
	shown, err := s.show(ctx, found)
	return shown[0], err
}

// Sweeps returns a page of sweeps, newest first.
func (s *Service) Sweeps(ctx context.Context, f model.BatchFilter, cursor string, limit int) (model.Page[model.Sweep], error) {
	page, err := s.Store.Sweeps(ctx, f, cursor, limit)
	if err != nil {
		return model.Page[model.Sweep]{}, err
	}
	shown, err := s.show(ctx, page.Data...)
	return model.Page[model.Sweep]{Data: shown, Next: page.Next}, err
}

// show adds what each sweep is waiting for, its warnings, and its final best rows.
func (s *Service) show(ctx context.Context, sweeps ...store.Sweep) ([]model.Sweep, error) {
	batches, shown := make([]store.Batch, len(sweeps)), make([]model.Sweep, len(sweeps))
	for i, found := range sweeps {
		batches[i] = found.Batch
	}
	for i, explained := range s.explain(ctx, batches...) {
		found := sweeps[i]
		found.WaitingFor = explained.WaitingFor
		if sheet, err := s.Sheet(found); err == nil {
			if err := s.rechoose(ctx, &found, sheet); err != nil {
				return shown, err
			}
			found.Remarks = append(found.Remarks, sheet.Warnings(found.Summary)...)
		}
		shown[i] = found.Model()
	}
	return shown, nil
}

// rechoose chooses the best of an ended sweep over all its rows. For a whole answer, the first to read it does so for all.
func (s *Service) rechoose(ctx context.Context, found *store.Sweep, sheet sweep.Sheet) (err error) {
	chooser, needed := sheet.(sweep.Rechooser)
	if !needed || found.Rechosen || found.Counts.Solved < found.Counts.Total {
		return nil
	}
	if found.Summary.Best, err = chooser.Rechoose(s.Store.Chunks(ctx, found.Question, 0)); err != nil {
		return err
	}
	return s.Store.SaveRechosen(ctx, found.Question)
}

// Sheet returns what knows a sweep's rows.
func (s *Service) Sheet(found store.Sweep) (sweep.Sheet, error) {
	kind := s.sweeps.Named(found.Kind)
	if kind == nil {
		return nil, model.Errorf(model.Conflict, "a sweep of the kind %q needs a newer API", found.Kind)
	}
	return kind.Open(found.Options), nil
}

// Rows returns up to so many of a sweep's finished rows, from some index on, and whether more follow.
func (s *Service) Rows(ctx context.Context, found store.Sweep, from int64, limit int) (rows []model.Row, more bool, err error) {
	sheet, err := s.Sheet(found)
	if err != nil {
		return nil, false, err
	}
	rows = []model.Row{}
	for row, err := range sweep.RowsOf(sheet, s.Store.Chunks(ctx, found.Question, from), from) {
		if err != nil || len(rows) == limit {
			return rows, err == nil, err
		}
		rows = append(rows, row)
	}
	return rows, false, nil
}

// CancelSweep stops what is pending in a sweep. Its finished rows stay.
func (s *Service) CancelSweep(ctx context.Context, found store.Sweep) (model.Sweep, error) {
	if err := s.Store.Cancel(ctx, found.Key); err != nil {
		return model.Sweep{}, err
	}
	return s.Sweep(ctx, found.ID, Wait{})
}

// RetrySweep runs a sweep's failed and cancelled rows again.
func (s *Service) RetrySweep(ctx context.Context, found store.Sweep) (model.Sweep, error) {
	if err := s.retry(ctx, found.Key); err != nil {
		return model.Sweep{}, err
	}
	return s.Sweep(ctx, found.ID, Wait{})
}
