package store

import (
	"context"
	"encoding/json"

	"github.com/jackc/pgx/v5"

	"cairn/internal/game"
	"cairn/internal/model"
)

// NewItem is an entry of an upload: a job, or why it is none.
type NewItem struct {
	Name  string // empty for none
	File  int    // its file's place in a multipart upload, or game.NoFile
	Job   *NewJob
	Error *model.Error

	// Items with the same SliceNumber, and so the same Need, form one slice, unless cached.
	SliceNumber int
	Need        Need
}

// Added counts what became of new items.
type Added struct {
	Tickets         []Ticket // of the pending ones
	Cached, Invalid int
	Known           bool // some of their jobs were stored before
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

func addItems(ctx context.Context, tx pgx.Tx, batchID, firstIndex int64, items []NewItem, look bool) (Added, error) {
	jobs, known, err := storeJobs(ctx, tx, items, look)
	if err != nil {
		return Added{}, err
	}
	slices, sliceOf, added := sortIntoSlices(items, firstIndex, jobs)
	added.Known = known
	if added.Tickets, err = insertSlices(ctx, tx, batchID, slices); err != nil {
		return Added{}, err
	}
	rows := newCopier("items", "batch_id, index, slice_id, file, name, folder_run, file_run, job_id, error")
	inFolder, inFile := runLengths(items, restOfFolder), runLengths(items, laterGames)
	for i, item := range items {
		rows.row()
		rows.number(bigint, batchID)
		rows.number(bigint, firstIndex+int64(i))
		rows.number(bigint, sliceOf[i].SliceID)
		rows.numberIf(item.File != game.NoFile, integer, int64(item.File))
		if item.Name == "" {
			rows.null()
		} else {
			rows.text(item.Name)
		}
		rows.numberIf(inFolder[i] != 1, smallint, inFolder[i])
		rows.numberIf(inFile[i] != 1, smallint, inFile[i])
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

// sortIntoSlices gives the invalid items a slice, the cached ones another, and the rest those of their numbers.
func sortIntoSlices(items []NewItem, firstIndex int64, jobs []*storedJob) (slices, sliceOf []*newSlice, added Added) {
	invalid, cached := &newSlice{state: model.Invalid}, &newSlice{state: model.Solved, cached: true, tally: &tally{}}
	planned := map[int]*newSlice{}
	for i, item := range items {
		s := invalid
		if item.Job != nil {
			if job := jobs[i]; job.version >= item.Job.Version {
				s = cached
				s.results.include(job.solvedAt)
				s.tally.add(job.winners, 1)
			} else if s = planned[item.SliceNumber]; s == nil {
				s = &newSlice{state: model.Pending, need: item.Need}
				planned[item.SliceNumber] = s
			}
		}
		if s.add(firstIndex + int64(i)); s.Size == 1 {
			slices = append(slices, s)
		}
		sliceOf = append(sliceOf, s)
	}
	return slices, sliceOf, Added{Cached: cached.Size, Invalid: invalid.Size}
}
