package store

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"cairn/internal/postgres"
	"cairn/model"
)

// ItemSummary is what a resumed upload needs to know of a stored item.
type ItemSummary struct {
	Name string
	Hash Hash // zero for a game that could not be read
	File int
}

// summariesAtOnce is a whole number of blocks.
const summariesAtOnce = 8 << 10

var errDeletedMeanwhile = model.Errorf(model.UploadInProgress,
	"the batch was deleted while this upload was being compared with it")

// ItemSummaries returns the next of the items that an upload had stored when it was looked up.
// The first call is from the index zero, and each other from where the last one ended.
func (s *Store) ItemSummaries(ctx context.Context, u Upload, from int64) ([]ItemSummary, error) {
	items := make([]ItemSummary, min(summariesAtOnce, u.Items-from))
	err := s.Snapshot(ctx, func(tx *postgres.Tx) error {
		tx.KeepPlans()
		arguments := args{"batch": u.BatchID, "from_index": from, "to_index": from + int64(len(items)) - 1}
		rows, err := postgres.All(ctx, tx, scanSummaryRow, sql("item_summaries"), arguments)
		if err != nil {
			return err
		}
		if len(rows) < len(items) {
			return errDeletedMeanwhile
		}
		hashes, err := hashesOfJobs(ctx, tx, column(rows, func(row summaryRow) int64 { return row.jobID }))
		for _, row := range rows {
			if row.jobID != 0 {
				row.Hash = hashes[row.jobID]
			}
			items[row.index-from] = row.ItemSummary
		}
		return err
	})
	return items, err
}

// summaryRow is a stored item. It has a hash only if it has no job, and its error holds one.
type summaryRow struct {
	ItemSummary
	index, jobID int64
}

func scanSummaryRow(scanner pgx.CollectableRow) (row summaryRow, err error) {
	var fault storedFault
	var text []byte
	if err := scanner.Scan(&row.index, &row.Name, &row.File, &row.jobID, &text); err != nil || text == nil {
		return row, err
	}
	if err := json.Unmarshal(text, &fault); err != nil {
		return row, err
	}
	copy(row.Hash[:], fault.Hash)
	return row, nil
}

// hashesOfJobs returns the hashes of some jobs by their ids. The jobs that an upload made have consecutive ids, and
// it is several times quicker to scan those as ranges than to look each one up.
func hashesOfJobs(ctx context.Context, tx *postgres.Tx, jobIDs []int64) (map[int64]Hash, error) {
	var firsts, lasts []int64
	for _, id := range slices.Sorted(slices.Values(jobIDs)) {
		if len(lasts) > 0 && id <= lasts[len(lasts)-1]+1 {
			lasts[len(lasts)-1] = id
		} else {
			firsts = append(firsts, id)
			lasts = append(lasts, id)
		}
	}
	hashes := make(map[int64]Hash, len(jobIDs))
	tx.Queue(sql("hashes_in_ranges"), args{"firsts": firsts, "lasts": lasts}).Query(func(rows pgx.Rows) error {
		var id int64
		var hash pgtype.DriverBytes
		_, err := pgx.ForEachRow(rows, []any{&id, &hash}, func() error {
			hashes[id] = Hash(hash)
			return nil
		})
		return err
	})
	return hashes, tx.Flush(ctx)
}

// ResumeUpload gives an aborted upload a new lease, and makes the items that the abort cancelled pending again.
// It returns the needs of their slices. It fails if the batch has changed since the upload was looked up.
func (s *Store) ResumeUpload(ctx context.Context, u *Upload, term time.Duration) (pending []Need, err error) {
	arguments := u.args()
	arguments["term"] = term
	err = s.control(ctx, u.BatchID, func(tx *postgres.Tx) error {
		resumed, err := postgres.Exec(ctx, tx, sql("resume_upload"), arguments)
		if err != nil {
			return err
		}
		if resumed == 0 {
			return ErrUploading
		}
		pending, err = reviveSlices(ctx, tx, u.BatchID, model.Cancelled)
		return err
	})
	if err == nil {
		u.Generation++
		u.State = model.BatchReceiving
	}
	return pending, err
}

// FreeKey takes the idempotency key from an aborted upload, unless that has been resumed since it was looked up.
func (s *Store) FreeKey(ctx context.Context, u Upload) error {
	_, err := postgres.Exec(ctx, s.DB, sql("free_key"), u.args())
	return err
}
