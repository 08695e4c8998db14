package jobs

import (
	"context"

	"cairn/internal/model"
	"cairn/internal/solver/stones"
	"cairn/internal/store"
)

// Receipt is what the submitter of a single job learns at once.
type Receipt struct {
	Hash     store.Hash
	Cached   bool
	Warnings []model.Warning
}

// SubmitJob stores the one game that the files hold, and queues it unless its result is known.
func (s *Service) SubmitJob(ctx context.Context, defaults stones.Rule, files Files) (Receipt, error) {
	in := s.newIntake(ctx, defaults)
	defer in.close()
	e, err := onlyEntry(in, files)
	if err != nil {
		return Receipt{}, err
	}
	receipt := Receipt{Hash: e.Job.Hash, Warnings: in.warnings}
	added := store.Added{Cached: 1}
	if job, err := s.store.Job(ctx, e.Job.Hash, s.versions); err != nil || job.SolverVersion < e.Job.Version {
		if added, err = s.store.AddSingle(ctx, e.NewItem); err != nil {
			return Receipt{}, err
		}
		s.nudge(store.SinglesBatch)
	}
	s.metrics.countAdded(added)
	receipt.Cached = added.Cached > 0
	return receipt, nil
}

func onlyEntry(in *intake, files Files) (only entry, err error) {
	err = in.each(files, func(e entry) error {
		switch {
		case e.tooLarge:
			e.Error.Code = model.TooLarge
			return e.Error
		case e.Error != nil:
			return e.Error
		case only.Job != nil:
			// The web page knows this error by its first words, and sends a batch instead.
			return &model.Error{Code: model.InvalidInput, Message: "a second game starts here; a job is one game, so send several as a batch", Line: e.line, Column: 1}
		}
		only = e
		return nil
	})
	return only, err
}
