package store

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
	"cairn/model"
)

// Slice is some items of one batch that are all in the same state, or a range of a sweep's rows.
type Slice struct {
	SliceID     int64
	BatchID     int64
	First, Last int64 // its indexes lie in this range; items of other slices may too
	Size        int
}

// storedItem is an item as its run has it.
type storedItem struct {
	Index int64
	JobID int64 // zero if it is invalid
	File  int32
	Name  string
	Error string // JSON, if it is invalid
}

// newSlice is a slice that has yet to be stored.
type newSlice struct {
	items  []storedItem // in order of their indexes
	need   Need
	state  model.State
	cached bool
	tally  *tally       // if it is solved
	fault  *model.Error // if it has failed

	lapses, errors int
	delay          time.Duration // before it is tried
	solveSeconds   float64
}

// insert stores the slice and its items.
func (s *newSlice) insert(tx *postgres.Tx, batchID int64) {
	tx.Queue(sql("add_slice"), s.need.args(args{
		"batch": batchID, "first_index": s.items[0].Index, "last_index": s.items[len(s.items)-1].Index,
		"size": len(s.items), "state": s.state, "cached": s.cached, "tally": s.tally, "error": s.fault,
		"main_job": s.mainJob(), "lapses": s.lapses, "errors": s.errors, "delay": orNull(s.delay),
		"solve_seconds": s.solveSeconds,
	}))
	insertItems(tx, batchID, nil, s.items)
}

// mainJob returns the game that the slice may spend long on, or nil. No two slices run with the same one at once.
// Several games of unknown length have none, since the quick ones among them must not wait.
func (s *newSlice) mainJob() *int64 {
	if s.need.Length == Short || s.state == model.Solved || s.state == model.Invalid {
		return nil
	}
	jobs := column(s.items, func(i storedItem) int64 { return i.JobID })
	first := slices.Min(jobs)
	if s.need.Length == Unknown && first != slices.Max(jobs) {
		return nil
	}
	return &first
}

// insertItems stores items in a slice. A nil id stands for the slice that was queued last.
func insertItems(tx *postgres.Tx, batchID int64, sliceID *int64, items []storedItem) {
	tx.Queue(sql("add_items"), args{
		"batch":   batchID,
		"slice":   sliceID,
		"indexes": column(items, func(i storedItem) int64 { return i.Index }),
		"jobs":    column(items, func(i storedItem) int64 { return i.JobID }),
		"files":   column(items, func(i storedItem) int32 { return i.File }),
		"names":   column(items, func(i storedItem) string { return i.Name }),
		"errors":  column(items, func(i storedItem) string { return i.Error }),
	})
}

// splitOff moves the items of each remainder to a new slice, and returns how many stay. The caller has locked
// the old slice, and corrects its size. If none stay, that is dropped, and the last new one keeps its solving time.
func splitOff(
	ctx context.Context, tx *postgres.Tx, from Slice, remainders []Remainder, solveSeconds float64,
) (int, error) {
	ofSlice := args{"slice": from.SliceID}
	items, err := postgres.All(ctx, tx, pgx.RowToStructByPos[storedItem], sql("take_items"), ofSlice)
	if err != nil {
		return 0, err
	}
	parts := make([]*newSlice, len(remainders))
	partOfJob := map[int64]*newSlice{}
	for i, r := range remainders {
		parts[i] = &newSlice{
			need:   r.Need,
			state:  r.State,
			fault:  r.Error,
			lapses: r.Lapses,
			errors: r.Errors,
			delay:  r.Delay,
		}
		for _, member := range r.Members {
			partOfJob[member.JobID] = parts[i]
		}
	}
	var staying []storedItem
	for _, item := range items {
		if part := partOfJob[item.JobID]; part != nil {
			part.items = append(part.items, item)
		} else {
			staying = append(staying, item)
		}
	}
	if len(staying) > 0 {
		insertItems(tx, from.BatchID, &from.SliceID, staying)
	} else {
		tx.Queue(sql("drop_slice"), ofSlice)
		parts[len(parts)-1].solveSeconds = solveSeconds
	}
	for _, part := range parts {
		part.insert(tx, from.BatchID)
	}
	return len(staying), nil
}

// sliceReport is what people know a slice by.
type sliceReport struct {
	ID           int64
	Batch, Sweep *string // its public id is in one of these, unless it holds single jobs
	Items        int
	Hash         string // of its job, if it has just one
	Worker       string
	Seconds      float64 // since it was last leased
}

func describeSlices(ctx context.Context, q postgres.Querier, ids []int64) ([]sliceReport, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	return postgres.All(ctx, q, pgx.RowToStructByPos[sliceReport], sql("describe_slices"), args{"slices": ids})
}
