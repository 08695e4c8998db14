package jobs

import (
	"context"

	"cairn/internal/queue"
	"cairn/internal/store"
)

// Follow returns the job of a receipt, once it has finished or the wait is over.
func (s *Service) Follow(ctx context.Context, r Receipt, wait Wait) (job store.JobStatus, err error) {
	job = r.job
	if job.Owed != nil && wait.For > 0 {
		waiting, end := wait.bound(ctx)
		finished, _ := s.jobWatch.Await(waiting, job.ID, r.mark)
		end()
		if finished != nil {
			return *finished, nil
		}
		job, err = lookAgain(job, func() (store.JobStatus, error) { return s.store.Job(ctx, job.RawHash, s.versions) })
	}
	if err == nil && job.Owed != nil {
		job.WaitingFor = s.obstacleOf(ctx, *job.Owed)
	}
	return job, err
}

// Job is Follow for the job with a hash.
func (s *Service) Job(ctx context.Context, hash store.Hash, wait Wait) (job store.JobStatus, err error) {
	mark := s.jobWatch.Mark()
	if job, err = s.store.Job(ctx, hash, s.versions); err != nil {
		return job, err
	}
	return s.Follow(ctx, Receipt{job: job, mark: mark}, wait)
}

// finishedJobs returns those of some jobs that need no more waiting. One that has been deleted is nil.
func (s *Service) finishedJobs(ctx context.Context, ids []int64) (map[int64]*store.JobStatus, error) {
	jobs, err := s.store.Jobs(ctx, ids, s.versions)
	if err != nil {
		return nil, err
	}
	finished := make(map[int64]*store.JobStatus, len(ids))
	for _, id := range ids {
		finished[id] = nil
	}
	for _, job := range jobs {
		if job.Owed == nil {
			finished[job.ID] = &job
		} else {
			delete(finished, job.ID)
		}
	}
	return finished, nil
}

// obstacleOf says what a pending job waits for. Requests that ask together share one look at the workers.
func (s *Service) obstacleOf(ctx context.Context, owed store.Backlog) *string {
	workers, err, _ := s.workersQuery.Do("", func() (any, error) { return s.store.Workers(context.WithoutCancel(ctx)) })
	if err != nil {
		return postgresAway
	}
	demand := store.Demand{Backlog: []store.Backlog{owed}, Workers: workers.([]store.Worker)}
	return queue.Obstacle(demand, s.queue.Surroundings(), s.noun)
}

// CancelJob cancels a job that was submitted by itself. Batches that contain it still solve it.
func (s *Service) CancelJob(ctx context.Context, hash store.Hash) (store.JobStatus, error) {
	job, err := s.store.Job(ctx, hash, s.versions)
	if err != nil {
		return job, err
	}
	freed, err := s.store.CancelSingles(ctx, job.ID)
	if err != nil {
		return job, err
	}
	s.queue.Enqueue(freed...)
	s.queue.Changed(jobsTopic, job.ID)
	return s.Job(ctx, hash, Wait{})
}
