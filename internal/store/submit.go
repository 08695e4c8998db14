package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

// SinglesBatch is the hidden batch that single jobs share.
const SinglesBatch = 0

// NewItem is an entry of an upload: a job, or why it is none.
type NewItem struct {
	Name  *string
	File  *int
	Job   *NewJob
	Error *model.Error

	// Items with the same Lot form one slice of the given Class, unless cached.
	Lot, Class int
}

// Added counts what became of new items.
type Added struct{ Pending, Cached, Invalid int }

// AddItems appends items to a batch that is still receiving, from the given index.
func (s *Store) AddItems(ctx context.Context, batchID, firstIndex int64, items []NewItem) (added Added, err error) {
	err = s.transact(ctx, func(tx pgx.Tx) error {
		if _, err := exec(ctx, tx, shareBatch, batchID); err != nil {
			return err
		}
		receiving, err := one[bool](ctx, tx, `SELECT EXISTS (SELECT FROM batches WHERE id = $1 AND state = 'receiving')`, batchID)
		if err != nil {
			return err
		}
		if !receiving {
			return errUploadEnded
		}
		added, err = addItems(ctx, tx, batchID, firstIndex, items)
		return err
	})
	return added, err
}

// AddSingle submits one job outside any visible batch. It adds nothing if an
// earlier single submission still awaits the job.
func (s *Store) AddSingle(ctx context.Context, item NewItem) (added Added, err error) {
	err = s.transact(ctx, func(tx pgx.Tx) error {
		index, err := one[*int64](ctx, tx, `
			SELECT CASE WHEN NOT EXISTS (
				SELECT FROM items i
				WHERE i.job_id = (SELECT id FROM jobs WHERE hash = $1) AND i.batch_id + 0 = 0
					AND (SELECT state FROM slices WHERE id = i.slice_id) = 'pending'
			) THEN nextval('single_index') END`, item.Job.Hash[:])
		if err == nil && index != nil {
			added, err = addItems(ctx, tx, SinglesBatch, *index, []NewItem{item})
		}
		return err
	})
	return added, err
}

func addItems(ctx context.Context, tx pgx.Tx, batchID, firstIndex int64, items []NewItem) (Added, error) {
	if _, err := exec(ctx, tx, shareJobs); err != nil {
		return Added{}, err
	}
	stored, err := storeJobs(ctx, tx, distinctJobs(items))
	if err != nil {
		return Added{}, err
	}
	slices, sliceOf, added := sortIntoSlices(items, firstIndex, stored)
	if err := insertSlices(ctx, tx, batchID, slices); err != nil {
		return Added{}, err
	}
	row := make([]any, 7)
	_, err = tx.CopyFrom(ctx, pgx.Identifier{"items"}, []string{"batch_id", "index", "slice_id", "file", "name", "job_id", "error"},
		pgx.CopyFromSlice(len(items), func(i int) ([]any, error) {
			item := items[i]
			row = append(row[:0], batchID, firstIndex+int64(i), sliceOf[i].id, item.File, item.Name)
			if item.Job == nil {
				return append(row, nil, item.Error), nil
			}
			return append(row, stored[item.Job.Hash].id, nil), nil
		}))
	return added, err
}

func distinctJobs(items []NewItem) []*NewJob {
	jobs, seen := make([]*NewJob, 0, len(items)), make(map[Hash]bool, len(items))
	for _, item := range items {
		if item.Job != nil && !seen[item.Job.Hash] {
			jobs, seen[item.Job.Hash] = append(jobs, item.Job), true
		}
	}
	return jobs
}

// sortIntoSlices gives the invalid items a slice, the cached ones another, and each lot of the rest its own.
func sortIntoSlices(items []NewItem, firstIndex int64, stored map[Hash]storedJob) (slices, sliceOf []*newSlice, added Added) {
	invalid, cached := &newSlice{state: model.Invalid}, &newSlice{state: model.Solved, cached: true}
	lots := map[int]*newSlice{}
	for i, item := range items {
		s := invalid
		if item.Job != nil {
			if job := stored[item.Job.Hash]; job.version >= item.Job.Version {
				s = cached
				s.results.include(job.solvedAt)
			} else if s = lots[item.Lot]; s == nil {
				s = &newSlice{state: model.Pending, class: item.Class}
				lots[item.Lot] = s
			}
		}
		if s.add(firstIndex + int64(i)); s.size == 1 {
			slices = append(slices, s)
		}
		sliceOf = append(sliceOf, s)
	}
	return slices, sliceOf, Added{len(items) - cached.size - invalid.size, cached.size, invalid.size}
}
