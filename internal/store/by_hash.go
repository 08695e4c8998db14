package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
	"cairn/model"
)

// storedFault is the error of an invalid item. An item by hash keeps that hash there, since it has no job to keep it,
// and a resumed upload compares it.
type storedFault struct {
	model.Error
	Hash []byte `json:"hash,omitempty"`
}

func (item NewItem) fault() storedFault {
	fault := storedFault{Error: *item.Error}
	if item.ByHash != nil {
		fault.Hash = item.ByHash[:]
	}
	return fault
}

// findByHash fills in the job of each item whose hash has a current result.
func findByHash(ctx context.Context, tx *postgres.Tx, chunk Chunk, ofItem []*submittedJob) error {
	var hashes [][]byte
	for _, item := range chunk.Items {
		if item.ByHash != nil {
			hashes = append(hashes, item.ByHash[:])
		}
	}
	if len(hashes) == 0 {
		return nil
	}
	cached, err := cachedJobs(ctx, tx, hashes, chunk.Versions)
	for i, item := range chunk.Items {
		if item.ByHash != nil {
			ofItem[i] = cached[*item.ByHash]
		}
	}
	return err
}

// cachedJobs returns the jobs of those of some hashes that have a current result.
// Nothing can delete them until the transaction ends.
func cachedJobs(
	ctx context.Context, tx *postgres.Tx, hashes [][]byte, versions map[string]int,
) (map[Hash]*submittedJob, error) {
	type storedJob struct {
		ID   int64
		Hash []byte
		Game string
	}
	tx.Queue(sql("share_jobs"), nil)
	found, err := postgres.All(ctx, tx, pgx.RowToStructByPos[storedJob], sql("jobs_of_hashes"), args{"hashes": hashes})
	if err != nil || len(found) == 0 {
		return nil, err
	}
	results, err := storedResults(ctx, tx, column(found, func(j storedJob) int64 { return j.ID }))
	cached := map[Hash]*submittedJob{}
	for _, stored := range found {
		job := &submittedJob{
			NewJob: &NewJob{Version: max(versions[stored.Game], 1)},
			id:     stored.ID,
			result: results[stored.ID],
		}
		if job.isCached() {
			cached[Hash(stored.Hash)] = job
		}
	}
	return cached, err
}

// AddSingleByHash records a single submission of a hash, and returns its job. If that has no current result,
// it records nothing, and returns nil.
func (s *Store) AddSingleByHash(ctx context.Context, hash Hash, versions map[string]int) (*JobStatus, error) {
	var statuses []JobStatus
	err := s.Transact(ctx, func(tx *postgres.Tx) error {
		statuses = nil
		tx.KeepPlans()
		cached, err := cachedJobs(ctx, tx, [][]byte{hash[:]}, versions)
		if err != nil || len(cached) == 0 {
			return err
		}
		arguments := args{"jobs": []int64{cached[hash].id}, "hash": nil, "versions": versions}
		tx.Queue(sql("record_cache_hits"), arguments)
		postgres.Collect(tx.Queue(sql("job_statuses"), arguments), &statuses, scanJobStatus)
		return nil
	})
	if err != nil || len(statuses) == 0 {
		return nil, err
	}
	return &statuses[0], nil
}
