package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

// Track is what decides where a slice queues.
type Track struct {
	Class      int  // MiB that a worker reserves for it
	Hidden     bool // from the workers of schema 3
	Overstayed bool // it is known not to be quick
}

// trackColumns are those of a Track.
const trackColumns = `abs(class), class < 0, overstayed`

// storedClass is the value of the column "class".
func (t Track) storedClass() int {
	if t.Hidden {
		return -t.Class
	}
	return t.Class
}

// Need is what a slice asks of a worker.
type Need struct {
	Skill string // its kind of work, and then any detail after a slash
	Track
}

// Ticket names a pending slice.
type Ticket struct {
	SliceID    int64
	Generation int
	BatchID    int64
	Need
	Priority model.Priority
}

// ticketColumns are those of a Ticket.
const ticketColumns = `id, generation, batch_id, needs, ` + trackColumns + `, (SELECT priority FROM batches WHERE id = batch_id)`

var scanTicket = pgx.RowToStructByPos[Ticket]

// inSlice picks the items of a slice, given [Slice.itemArgs] as $1 to $4.
const inSlice = `batch_id = $1 AND index BETWEEN $2 AND $3 AND slice_id = $4`

// ofSlice picks the items of the slice s.
const ofSlice = `batch_id = s.batch_id AND index BETWEEN s.first_index AND s.last_index AND slice_id = s.id`

// Slice says where a slice's items are.
type Slice struct {
	SliceID     int64
	BatchID     int64
	First, Last int64 // its items lie in this range, among others
	Size        int
}

const sliceColumns = `id, batch_id, first_index, last_index, size`

func (s Slice) itemArgs(more ...any) []any {
	return append([]any{s.BatchID, s.First, s.Last, s.SliceID}, more...)
}

// Columns of a row of slices, for people to know it by.
const (
	// publicBatch is the id of its batch or sweep, or null for single jobs.
	publicBatch = `(SELECT ` + shownID + ` FROM batches WHERE id = batch_id)`
	// onlyHash is the hash of its job, if all its items name the same, and otherwise empty.
	onlyHash = `coalesce((SELECT encode(hash, 'hex') FROM jobs WHERE id = (
		SELECT min(job_id) FROM items i
		WHERE i.batch_id = slices.batch_id AND index BETWEEN first_index AND last_index AND slice_id = slices.id
		HAVING count(DISTINCT job_id) = 1)), '')`
)

// newSlice is a slice being put together from new items.
type newSlice struct {
	Slice
	need    Need
	state   model.State
	cached  bool
	results span
	tally   *tally // if it is solved
}

// add takes an item. Indexes come in ascending order.
func (s *newSlice) add(index int64) {
	if s.Size == 0 {
		s.First = index
	}
	s.Last, s.Size = index, s.Size+1
}

// span is a range of times, or nils if it is empty.
type span struct{ oldest, newest *time.Time }

func (s *span) include(t time.Time) {
	if s.oldest == nil || t.Before(*s.oldest) {
		s.oldest = new(t)
	}
	if s.newest == nil || t.After(*s.newest) {
		s.newest = new(t)
	}
}

// insertSlices gives the slices their ids, and returns the tickets of those that are pending.
func insertSlices(ctx context.Context, tx pgx.Tx, batchID int64, slices []*newSlice) (tickets []Ticket, err error) {
	var inserts pgx.Batch
	for _, s := range slices {
		inserts.Queue(`
			INSERT INTO slices (batch_id, first_index, last_index, size, state, cached, needs, class, oldest_result, newest_result, tally)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11) RETURNING `+ticketColumns,
			batchID, s.First, s.Last, s.Size, s.state, s.cached, s.need.Skill, s.need.storedClass(), s.results.oldest, s.results.newest, s.tally,
		).Query(func(rows pgx.Rows) error {
			ticket, err := pgx.CollectOneRow(rows, scanTicket)
			if s.SliceID = ticket.SliceID; s.state == model.Pending {
				tickets = append(tickets, ticket)
			}
			return err
		})
	}
	err = send(ctx, tx, &inserts)
	return tickets, err
}
