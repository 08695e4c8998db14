package store

import (
	"context"
	"encoding/json"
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
	var found int64
	err := s.Snapshot(ctx, func(tx *postgres.Tx) error {
		tx.KeepPlans()
		arguments := args{"batch": u.BatchID, "from_index": from, "to_index": from + int64(len(items)) - 1}
		tx.Queue(sql("item_summaries"), arguments).Query(func(rows pgx.Rows) error {
			var index int64
			var item ItemSummary
			var hash, fault pgtype.DriverBytes
			tag, err := pgx.ForEachRow(rows, []any{&index, &item.Name, &item.File, &hash, &fault}, func() (err error) {
				item.Hash, err = hashOfItem(hash, fault)
				items[index-from] = item
				return err
			})
			found = tag.RowsAffected()
			return err
		})
		return nil
	})
	if err == nil && found < int64(len(items)) {
		return nil, errDeletedMeanwhile
	}
	return items, err
}

// hashOfItem returns the hash of an item's job, or else the one that its stored error has.
func hashOfItem(ofJob, fault []byte) (Hash, error) {
	var stored storedFault
	var err error
	if fault != nil {
		err = json.Unmarshal(fault, &stored)
		ofJob = stored.Hash
	}
	var hash Hash
	copy(hash[:], ofJob)
	return hash, err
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
