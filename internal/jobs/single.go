package jobs

import (
	"context"

	"cairn/internal/game"
	"cairn/internal/queue"
	"cairn/internal/store"
	"cairn/model"
)

// Receipt is a single job as its submission left it.
type Receipt struct {
	Cached   bool
	Warnings []model.Warning

	job  store.JobStatus
	mark queue.Mark
}

// SubmitJob stores the one game of a source, and queues it unless its result is known.
func (s *Service) SubmitJob(ctx context.Context, source game.Source) (Receipt, error) {
	in := &intake{source: source, store: s.store}
	defer in.close(ctx)
	e, err := onlyEntry(ctx, in)
	if err != nil {
		return Receipt{}, err
	}
	receipt := Receipt{Warnings: source.Warnings(), mark: s.jobWatch.Mark()}
	if e.named {
		receipt.Warnings = append(receipt.Warnings, model.Warning{
			Code:    "name_dropped",
			Message: "a single job keeps no name; to find it by its name, send it as a batch",
			Name:    &e.Name,
			Line:    e.line,
		})
	}
	if receipt.job, err = s.addSingle(ctx, e); err != nil {
		return Receipt{}, err
	}
	receipt.Cached = e.ByHash != nil || receipt.job.SolverVersion >= e.Job.Version
	if receipt.Cached {
		s.queue.Metrics.CountSolved(1, 1)
	}
	return receipt, nil
}

func (s *Service) addSingle(ctx context.Context, e entry) (store.JobStatus, error) {
	if e.ByHash == nil {
		return s.singles.add(ctx, e)
	}
	job, err := s.store.AddSingleByHash(ctx, *e.ByHash, s.versions)
	if err != nil {
		return store.JobStatus{}, err
	}
	if job == nil {
		return store.JobStatus{}, e.Error
	}
	return *job, nil
}

// maxFaults is how many broken games are passed in search of a sound one.
const maxFaults = 100

// onlyEntry returns a source's one game, or its first fault. It reads on past
// a fault, since the refusal says whether a batch would have found work to do.
func onlyEntry(ctx context.Context, in *intake) (only entry, err error) {
	var refusal *model.Error
	seen := 0
	err = in.each(ctx, func(e entry) error {
		seen++
		if e.isGame() {
			only = e
		}
		if refusal == nil {
			refusal = refusalOf(e, seen)
		}
		switch {
		case seen > 1 && only.isGame():
			refusal.Reason = model.SeveralGames
			return refusal
		case seen > maxFaults:
			return refusal
		}
		return nil
	})
	if refusal != nil {
		return only, refusal
	}
	return only, err
}

// refusalOf says why the entry at a place, from 1, cannot be a single job. It returns nil if it can.
func refusalOf(e entry, place int) *model.Error {
	switch {
	case !e.isGame():
		fault := *e.Error
		if e.tooLarge {
			fault.Code = model.TooLarge
		}
		return &fault
	case place > 1:
		return &model.Error{
			Code:    model.InvalidInput,
			Message: "a second game starts here; a job is one game, so send several as a batch",
			Line:    e.line,
			Column:  1,
		}
	}
	return nil
}

func (s *Service) addSingles(ctx context.Context, entries []entry) (jobs map[store.Hash]store.JobStatus, err error) {
	err = queue.Step(ctx, func(ctx context.Context) error {
		added, err := s.store.AddSingles(ctx, plan(entries), s.versions)
		if err != nil {
			return err
		}
		jobs = added.Jobs
		s.queue.Enqueue(added.Pending...)
		return nil
	})
	return jobs, err
}
