package store

import (
	"context"
	"encoding/json"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

// SinglesBatch is the hidden batch that single jobs share.
const SinglesBatch = 0

// NoFile is the file of an item that came in a bare request body.
const NoFile = -1

// NewItem is an entry of an upload: a job, or why it is none.
type NewItem struct {
	Name  string // empty for none
	File  int    // its file's place in a multipart upload, or NoFile
	Job   *NewJob
	Error *model.Error

	// Items with the same Lot form one slice of the given Class, unless cached.
	Lot, Class int
}

// Added counts what became of new items.
type Added struct {
	Pending, Cached, Invalid int
	Known                    bool // some of their jobs were stored before
}

// AddItems appends items to a batch that is still receiving, from the given
// index. If the caller expects all jobs to be new, the first attempt saves
// looking them up; being wrong costs only a second attempt.
func (s *Store) AddItems(ctx context.Context, batchID, firstIndex int64, items []NewItem, expectNew bool) (added Added, err error) {
	err = s.transact(ctx, func(tx pgx.Tx) error {
		look := !expectNew
		expectNew = false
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
		added, err = addItems(ctx, tx, batchID, firstIndex, items, look)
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
			added, err = addItems(ctx, tx, SinglesBatch, *index, []NewItem{item}, true)
		}
		return err
	})
	return added, err
}

func addItems(ctx context.Context, tx pgx.Tx, batchID, firstIndex int64, items []NewItem, look bool) (Added, error) {
	jobs, known, err := storeJobs(ctx, tx, items, look)
	if err != nil {
		return Added{}, err
	}
	slices, sliceOf, added := sortIntoSlices(items, firstIndex, jobs)
	added.Known = known
	if err := insertSlices(ctx, tx, batchID, slices); err != nil {
		return Added{}, err
	}
	rows := newCopier("items", "batch_id, index, slice_id, file, name, job_id, error")
	for i, item := range items {
		rows.row()
		rows.number(bigint, batchID)
		rows.number(bigint, firstIndex+int64(i))
		rows.number(bigint, sliceOf[i].id)
		rows.numberIf(item.File != NoFile, integer, int64(item.File))
		if item.Name == "" {
			rows.null()
		} else {
			rows.text(item.Name)
		}
		if item.Job != nil {
			rows.number(bigint, jobs[i].id)
			rows.null()
			continue
		}
		fault, err := json.Marshal(item.Error)
		if err != nil {
			return Added{}, err
		}
		rows.null()
		rows.bytes(fault)
	}
	return added, rows.send(ctx, tx)
}

// sortIntoSlices gives the invalid items a slice, the cached ones another, and each lot of the rest its own.
func sortIntoSlices(items []NewItem, firstIndex int64, jobs []*storedJob) (slices, sliceOf []*newSlice, added Added) {
	invalid, cached := &newSlice{state: model.Invalid}, &newSlice{state: model.Solved, cached: true}
	lots := map[int]*newSlice{}
	for i, item := range items {
		s := invalid
		if item.Job != nil {
			if job := jobs[i]; job.version >= item.Job.Version {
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
	return slices, sliceOf, Added{Pending: len(items) - cached.size - invalid.size, Cached: cached.size, Invalid: invalid.size}
}
