package store

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"
)

// Member is one distinct job of a slice.
type Member struct {
	JobID int64
	Items int // how many of the slice's items name it
}

// Work is a member, and what it takes to solve it.
type Work struct {
	Member
	Hash    Hash
	Game    string
	Version int // of its stored result; zero for none
	Text    Text
}

const selectJobIDs = `SELECT array_agg(job_id) FROM items WHERE ` + inSlice

// Members returns a slice's jobs.
func (s *Store) Members(ctx context.Context, l Lease) ([]Member, error) {
	ids, err := one[[]int64](ctx, s.pool, selectJobIDs, l.itemArgs()...)
	if err != nil {
		return nil, err
	}
	return members(l, ids)
}

// members counts the items of each job, in order of ids.
func members(l Lease, jobIDs []int64) (list []Member, err error) {
	if len(jobIDs) != l.Size {
		return nil, ErrLeaseLost // its items have moved on
	}
	slices.Sort(jobIDs)
	for i, id := range jobIDs {
		if i == 0 || id != jobIDs[i-1] {
			list = append(list, Member{JobID: id})
		}
		list[len(list)-1].Items++
	}
	return list, nil
}

// ofJobs selects the rows of a table that belong to a slice's jobs, and perhaps a few more. The ids
// of a fresh slice are consecutive, and a range costs one descent of an index, not a thousand.
func ofJobs(table, key, columns string) string {
	from := `SELECT ` + key + `, ` + columns + ` FROM ` + table + ` WHERE ` + key
	return `
		SELECT t.* FROM (
			SELECT array_agg(job_id) ids, min(job_id) low, max(job_id) high, max(job_id) - min(job_id) < count(*) dense FROM items WHERE ` + inSlice + `
		) i, LATERAL (` + from + ` BETWEEN low AND high AND dense UNION ALL ` + from + ` = ANY(ids) AND NOT dense) t`
}

const textColumns = `hash, game, text_bytes, coalesce(blob_id, 0), tail`

var (
	selectTexts    = ofJobs("jobs", "id", textColumns)
	selectVersions = ofJobs("results", "job_id", "solver_version")
)

// Load returns a slice's jobs, with their texts.
func (s *Store) Load(ctx context.Context, l Lease) (work []Work, err error) {
	if l.Size == 1 {
		return s.loadOne(ctx, l)
	}
	var ids []int64
	byID := map[int64]*Work{}
	var w Work
	var hash []byte
	found := 0
	var statements pgx.Batch
	statements.Queue(selectJobIDs, l.itemArgs()...).QueryRow(func(row pgx.Row) error {
		if err := row.Scan(&ids); err != nil {
			return err
		}
		list, err := members(l, ids)
		work = column(list, func(m Member) Work { return Work{Member: m} })
		for i := range work {
			byID[work[i].JobID] = &work[i]
		}
		return err
	})
	each := func(sql string, targets []any, take func(*Work)) {
		statements.Queue(sql, l.itemArgs()...).Query(func(rows pgx.Rows) error {
			_, err := pgx.ForEachRow(rows, append([]any{&w.JobID}, targets...), func() error {
				if member := byID[w.JobID]; member != nil {
					take(member)
				}
				return nil
			})
			return err
		})
	}
	each(selectVersions, []any{&w.Version}, func(member *Work) { member.Version = w.Version })
	each(selectTexts, []any{&hash, &w.Game, &w.Text.Bytes, &w.Text.BlobID, &w.Text.Tail}, func(member *Work) {
		member.Hash, member.Game, member.Text = Hash(hash), w.Game, w.Text
		found++
	})
	if err = send(ctx, s.pool, &statements); err == nil && found != len(work) {
		err = fmt.Errorf("slice %d names %d jobs, and %d were found", l.SliceID, len(work), found)
	}
	return work, err
}

// loadOne is Load for a slice of one item, which somebody may well be waiting for. One statement starts sooner than three.
func (s *Store) loadOne(ctx context.Context, l Lease) ([]Work, error) {
	work, err := all(ctx, s.pool, func(row pgx.CollectableRow) (w Work, err error) {
		var hash []byte
		err = row.Scan(&w.JobID, &w.Version, &hash, &w.Game, &w.Text.Bytes, &w.Text.BlobID, &w.Text.Tail)
		copy(w.Hash[:], hash)
		w.Items = 1
		return w, err
	}, `SELECT job_id, coalesce((SELECT solver_version FROM results WHERE job_id = i.job_id), 0), j.*
		FROM items i LEFT JOIN LATERAL (SELECT `+textColumns+` FROM jobs WHERE id = i.job_id OFFSET 0) j ON true WHERE `+inSlice, l.itemArgs()...)
	return work, fenced(int64(len(work)), err)
}
