package store

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
)

// Member is one distinct job of a slice.
type Member struct {
	JobID int64
	Items int // how many of the slice's items name it
}

// LoadedJob is a member, and what it takes to solve it.
type LoadedJob struct {
	Member
	Hash   Hash
	Game   string
	Text   Text
	Result StoredResult
}

// Members returns a slice's jobs, in order of their ids.
func (s *Store) Members(ctx context.Context, l Lease) ([]Member, error) {
	jobIDs, err := postgres.All(ctx, s.DB, pgx.RowTo[[]int64], sql("job_ids_of_slice"), l.args())
	if err != nil {
		return nil, err
	}
	return membersOf(l, jobIDs)
}

// membersOf counts the items that name each job, given the job ids of a slice's runs.
// It returns ErrLeaseLost if some of the slice's items have moved on.
func membersOf(l Lease, runs [][]int64) ([]Member, error) {
	jobIDs := slices.Concat(runs...)
	if len(jobIDs) != l.Size {
		return nil, ErrLeaseLost
	}
	slices.Sort(jobIDs)
	members := make([]Member, 0, len(jobIDs))
	for i, id := range jobIDs {
		if i == 0 || id != jobIDs[i-1] {
			members = append(members, Member{JobID: id})
		}
		members[len(members)-1].Items++
	}
	return members, nil
}

// Load is Members, with the jobs' texts and stored results.
func (s *Store) Load(ctx context.Context, l Lease) ([]LoadedJob, error) {
	var jobIDs [][]int64
	work := make([]LoadedJob, 0, l.Size)
	var runs []storedRun
	err := s.Snapshot(ctx, func(tx *postgres.Tx) error {
		planFor(tx, l.Size)
		postgres.Collect(tx.Queue(sql("job_ids_of_slice"), l.args()), &jobIDs, pgx.RowTo[[]int64])
		postgres.Collect(tx.Queue(sql("jobs_of_slice"), l.args()), &work, scanLoadedJob)
		postgres.Collect(tx.Queue(sql("runs_of_slice"), l.args()), &runs, pgx.RowToStructByPos[storedRun])
		return nil
	})
	if err != nil {
		return nil, err
	}
	members, err := membersOf(l, jobIDs)
	if err != nil {
		return nil, err
	}
	if len(work) != len(members) {
		return nil, fmt.Errorf("slice %d names %d jobs, of which %d are stored", l.SliceID, len(members), len(work))
	}
	results := resultsIn(runs, column(members, func(m Member) int64 { return m.JobID }))
	for i, member := range members {
		work[i].Member = member
		work[i].Result = results[member.JobID]
	}
	return work, nil
}

func scanLoadedJob(row pgx.CollectableRow) (w LoadedJob, err error) {
	var hash []byte
	err = row.Scan(&hash, &w.Game, &w.Text.Bytes, &w.Text.BlobID, &w.Text.Tail)
	copy(w.Hash[:], hash)
	return w, err
}
