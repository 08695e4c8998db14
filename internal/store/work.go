package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
)

// Member is one distinct job of a slice.
type Member struct {
	JobID int64
	Items int // how many of the slice's items name it
}

// Work is a member, and what it takes to solve it.
type Work struct {
	Member
	Hash   Hash
	Game   string
	Text   Text
	Result StoredResult
}

// Members returns a slice's jobs, in order of their ids.
func (s *Store) Members(ctx context.Context, l Lease) ([]Member, error) {
	members, err := postgres.All(ctx, s.DB, pgx.RowToStructByPos[Member], sql("members_of_slice"), l.args())
	if err != nil {
		return nil, err
	}
	return members, checkWhole(l, members)
}

// checkWhole returns ErrLeaseLost if some of a slice's items have moved on.
func checkWhole(l Lease, members []Member) error {
	var items int
	for _, member := range members {
		items += member.Items
	}
	if items != l.Size {
		return ErrLeaseLost
	}
	return nil
}

// Load is Members, with the jobs' texts and stored results.
func (s *Store) Load(ctx context.Context, l Lease) ([]Work, error) {
	work := make([]Work, 0, l.Size)
	var runs []storedRun
	err := s.Snapshot(ctx, func(tx *postgres.Tx) error {
		if l.Size >= manyRows {
			tx.PlanAfresh()
		}
		postgres.Collect(tx.Queue(sql("jobs_of_slice"), l.args()), &work, scanWork)
		postgres.Collect(tx.Queue(sql("runs_of_slice"), l.args()), &runs, pgx.RowToStructByPos[storedRun])
		return nil
	})
	if err != nil {
		return nil, err
	}
	results := resultsIn(runs, column(work, func(w Work) int64 { return w.JobID }))
	for i := range work {
		work[i].Result = results[work[i].JobID]
	}
	return work, checkWhole(l, column(work, func(w Work) Member { return w.Member }))
}

func scanWork(row pgx.CollectableRow) (w Work, err error) {
	var hash []byte
	err = row.Scan(&w.JobID, &w.Items, &hash, &w.Game, &w.Text.Bytes, &w.Text.BlobID, &w.Text.Tail)
	copy(w.Hash[:], hash)
	return w, err
}
