package store

import (
	"context"
	"encoding/json"

	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
	"cairn/model"
)

// NewItem is an entry of a submission: a job, or why it is none.
type NewItem struct {
	Name  string // empty for none
	File  int    // its file's place in a multipart upload, or game.NoFile
	Job   *NewJob
	Error *model.Error

	// ByHash is set if the item names its game by a hash alone. Its Error stands unless that has a current result.
	ByHash *Hash
	// MustBeKnown makes that Error the upload's, and then no item of its chunk is stored.
	MustBeKnown bool

	// Items with the same SliceNumber, and so the same Need, form one slice, unless cached.
	SliceNumber int
	Need        Need
}

// Added counts what became of new items.
type Added struct {
	Pending         []Need // of each new slice that waits for a worker
	Cached, Invalid int
	AnyStored       bool // some of their jobs were stored before
}

// Chunk is the items that one transaction appends to a batch.
type Chunk struct {
	FirstIndex int64
	Items      []NewItem
	Versions   map[string]int // of the solvers, by game; only the items by hash need them

	// ExpectNew saves the first attempt looking the jobs up. Being wrong costs only a second attempt.
	ExpectNew bool
}

// AddItems appends items to a batch that an upload still has.
func (s *Store) AddItems(ctx context.Context, u Upload, chunk Chunk) (added Added, err error) {
	items := chunk.Items
	var names nameRows
	for i, item := range items {
		names.add(u.BatchID, chunk.FirstIndex+int64(i), item.Name)
	}
	err = s.Transact(ctx, func(tx *postgres.Tx) error {
		planFor(tx, len(items))
		var receiving bool
		tx.Queue(sql("share_batch"), u.args())
		tx.Queue(sql("batch_is_receiving"), u.args()).
			QueryRow(func(row pgx.Row) error { return row.Scan(&receiving) })
		jobs, err := findJobs(ctx, tx, items, chunk.ExpectNew)
		chunk.ExpectNew = false
		if err != nil {
			return err
		}
		if !receiving {
			return ErrUploadEnded
		}
		if err := addNewJobs(ctx, tx, jobs); err != nil {
			return err
		}
		if err := findByHash(ctx, tx, chunk, jobs.ofItem); err != nil {
			return err
		}
		sorter := newSorter(u.BatchID)
		for i, item := range items {
			if err := sorter.add(item, chunk.FirstIndex+int64(i), jobs.ofItem[i]); err != nil {
				return err
			}
		}
		added = Added{
			Cached:    len(sorter.cached.items),
			Invalid:   len(sorter.invalid.items),
			AnyStored: len(jobs.known) > 0,
		}
		added.Pending = sorter.insert(tx)
		return names.store(ctx, tx)
	})
	return added, err
}

// sorter gives the invalid items a slice, the cached ones another, and the rest those of their numbers.
type sorter struct {
	batchID         int64
	invalid, cached *newSlice
	planned         map[int]*newSlice
	inOrder         []*newSlice // of their first items
}

func newSorter(batchID int64) *sorter {
	return &sorter{
		batchID: batchID,
		invalid: &newSlice{state: model.Invalid},
		cached:  &newSlice{state: model.Solved, cached: true, tally: &tally{}},
		planned: map[int]*newSlice{},
	}
}

func (s *sorter) add(item NewItem, index int64, job *submittedJob) error {
	stored := storedItem{Index: index, File: int32(item.File), Name: item.Name}
	if job == nil && item.MustBeKnown {
		return item.Error
	}
	if job == nil {
		fault, err := json.Marshal(item.fault())
		stored.Error = string(fault)
		s.addTo(s.invalid, stored)
		return err
	}
	stored.JobID = job.id
	if job.isCached() {
		s.cached.tally.add(job.result.Winners, 1)
		s.addTo(s.cached, stored)
	} else {
		s.addTo(s.pendingSlice(item), stored)
	}
	return nil
}

// pendingSlice returns the slice that is planned for an item.
func (s *sorter) pendingSlice(item NewItem) *newSlice {
	if s.planned[item.SliceNumber] == nil {
		s.planned[item.SliceNumber] = &newSlice{state: model.Pending, need: item.Need}
	}
	return s.planned[item.SliceNumber]
}

func (s *sorter) addTo(slice *newSlice, item storedItem) {
	if len(slice.items) == 0 {
		s.inOrder = append(s.inOrder, slice)
	}
	slice.items = append(slice.items, item)
}

// insert stores the slices, and returns the needs of the pending ones.
func (s *sorter) insert(tx *postgres.Tx) (pending []Need) {
	for _, slice := range s.inOrder {
		slice.insert(tx, s.batchID)
		if slice.state == model.Pending {
			pending = append(pending, slice.need)
		}
	}
	return pending
}
