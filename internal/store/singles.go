package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"cairn/internal/game"
	"cairn/internal/postgres"
	"cairn/model"
)

// SinglesBatch is the hidden batch that single jobs share. Their indexes count within their slice only.
const SinglesBatch = 0

// Singles is what became of some single submissions.
type Singles struct {
	Jobs    map[Hash]JobStatus
	Pending []Need // of each new slice
}

// AddSingles submits jobs outside any visible batch. It queues none that has a current result, or that an
// earlier single submission awaits.
func (s *Store) AddSingles(ctx context.Context, items []NewItem, versions map[string]int) (Singles, error) {
	var pending []Need
	var statuses []JobStatus
	err := s.Transact(ctx, func(tx *postgres.Tx) error {
		statuses = nil
		planFor(tx, len(items))
		jobs, err := findJobs(ctx, tx, items, false)
		if err != nil {
			return err
		}
		sorter, hits, err := sortSingles(ctx, tx, items, jobs)
		if err != nil {
			return err
		}
		if err := addNewJobs(ctx, tx, jobs); err != nil {
			return err
		}
		pending = sorter.insert(tx)
		if len(hits) > 0 {
			tx.Queue(sql("record_cache_hits"), args{"jobs": hits})
		}
		ids := column(jobs.all, func(j *submittedJob) int64 { return j.id })
		query := tx.Queue(sql("job_statuses"), args{"jobs": ids, "hash": nil, "versions": versions})
		postgres.Collect(query, &statuses, scanJobStatus)
		return nil
	})
	added := Singles{Jobs: make(map[Hash]JobStatus, len(statuses)), Pending: pending}
	for _, status := range statuses {
		added.Jobs[status.RawHash] = status
	}
	return added, err
}

// sortSingles puts each job that needs solving into a slice, once. It also returns the ids of those that are cached.
func sortSingles(
	ctx context.Context, tx *postgres.Tx, items []NewItem, jobs *submittedJobs,
) (sorter *sorter, hits []int64, err error) {
	var unsolved []int64
	for _, job := range jobs.all {
		if job.isCached() {
			hits = append(hits, job.id)
		} else if !job.isNew {
			unsolved = append(unsolved, job.id)
		}
	}
	earlier, err := awaitedSingles(ctx, tx, unsolved)
	if err != nil {
		return nil, nil, err
	}
	type submission struct {
		jobID int64
		skill string // an earlier submission to an older solver does not count
	}
	awaited := map[submission]bool{}
	for _, e := range earlier {
		awaited[submission{e.JobID, e.Skill}] = true
	}
	sorter = newSorter(SinglesBatch)
	for i, item := range items {
		job := jobs.ofItem[i]
		this := submission{job.id, item.Need.Skill}
		if job.isCached() || awaited[this] {
			continue
		}
		awaited[this] = true
		slice := sorter.pendingSlice(item)
		sorter.addTo(slice, storedItem{Index: int64(len(slice.items)), JobID: job.id, File: game.NoFile})
	}
	return sorter, hits, nil
}

// awaitedSingle is a pending single submission of a job.
type awaitedSingle struct {
	JobID, SliceID int64
	Skill          string
}

func awaitedSingles(ctx context.Context, tx *postgres.Tx, jobIDs []int64) ([]awaitedSingle, error) {
	if len(jobIDs) == 0 {
		return nil, nil
	}
	return postgres.All(ctx, tx, pgx.RowToStructByPos[awaitedSingle], sql("awaited_single_jobs"), args{"jobs": jobIDs})
}

// CancelSingles withdraws the single submissions of a job.
// It ends the lease of any slice that one shared with other jobs, and returns the needs of those slices.
func (s *Store) CancelSingles(ctx context.Context, jobID int64) (freed []Need, err error) {
	type pendingSlice struct {
		Slice
		Need
	}
	err = s.control(ctx, SinglesBatch, func(tx *postgres.Tx) error {
		freed = nil
		awaited, err := awaitedSingles(ctx, tx, []int64{jobID})
		if err != nil {
			return err
		}
		pending, err := postgres.All(ctx, tx, pgx.RowToStructByPos[pendingSlice], sql("lock_pending_slices"),
			args{"slices": column(awaited, func(a awaitedSingle) int64 { return a.SliceID })})
		if err != nil {
			return err
		}
		for _, slice := range pending {
			cancelled := Remainder{Members: []Member{{JobID: jobID}}, Need: slice.Need, State: model.Cancelled}
			staying, err := splitOff(ctx, tx, slice.Slice, []Remainder{cancelled}, 0)
			if err != nil {
				return err
			}
			if staying > 0 {
				tx.Queue(sql("shrink_slice"), args{"slice": slice.SliceID, "size": staying, "job": jobID})
				freed = append(freed, slice.Need)
			}
		}
		return nil
	})
	return freed, err
}
