package store

import (
	"context"
	"errors"
	"sync"

	"github.com/jackc/pgx/v5"
)

// An index has one order, and a search needs two: it picks by name, and lists by batch. So the list of all items
// is cut into shelves, from the oldest on, and the names of each are indexed apart. A common name is sought shelf by shelf.
// Each 32 shelves make a bookcase, which has an index too, so that a search can pass them all at once.

// A shelf is full with so many items or batches. Larger ones are fewer to ask, but more to sort, and leave more unshelved.
const (
	shelfItems   = 4000
	shelfBatches = 400
)

// toBookcase and toShelf shift the id of a shelf to that of its bookcase, and that to the id of its oldest shelf. A migration has the first too.
const toBookcase, toShelf = ` >> 5`, ` << 5`

const beyondAnyIndex int64 = 1 << 62

// firstShelved selects the batch and index at which the shelves start.
const firstShelved = `(SELECT batch_id, index FROM shelves ORDER BY id DESC LIMIT 1) UNION ALL SELECT 0, 0 LIMIT 1`

// shelver is what a process remembers between its turns at the shelves.
type shelver struct {
	sync.Mutex
	visible int64 // no batch up to this one has yet to appear
	tooFew  int64 // the batches up to this one were found to fill no further shelf
}

// ShelveNames fills one shelf, or else clears one of deleted batches. It reports whether there may be more to do.
func (s *Store) ShelveNames(ctx context.Context) (more bool, err error) {
	if ready, err := s.fullyMigrated(ctx); err != nil || !ready {
		return false, err
	}
	s.shelver.Lock()
	defer s.shelver.Unlock()
	var closed int64 // the batches up to this one will get no more items
	var stale bool
	var look pgx.Batch
	// Ids are drawn before a commit, so a lower one may be on its way for as long as anyone is writing batches.
	look.Queue(`
		SELECT greatest($1, (SELECT max(id) FROM batches WHERE NOT EXISTS (
			SELECT FROM pg_locks l JOIN pg_database d ON d.oid = l.database
			WHERE datname = current_database() AND relation = 'batches'::regclass AND mode = 'RowExclusiveLock')))`, s.shelver.visible,
	).QueryRow(func(row pgx.Row) error { return row.Scan(&s.shelver.visible) })
	look.Queue(`SELECT coalesce(min(id + 0) - 1, 1e18)::bigint, EXISTS (SELECT FROM shelves WHERE stale) FROM batches WHERE state = 'receiving'`).
		QueryRow(func(row pgx.Row) error { return row.Scan(&closed, &stale) })
	if err := send(ctx, s.pool, &look); err != nil {
		return false, err
	}
	if closed = min(closed, s.shelver.visible); closed > s.shelver.tooFew {
		if err := s.transact(ctx, func(tx pgx.Tx) error { return fillShelf(ctx, tx, closed) }); !errors.Is(err, pgx.ErrNoRows) {
			return err == nil, err
		}
		s.shelver.tooFew = closed
	}
	if !stale {
		return false, nil
	}
	return true, s.clearShelf(ctx)
}

// ShelveAllNames does at once what any server would do by and by.
func (s *Store) ShelveAllNames(ctx context.Context) error { return repeat(ctx, s.ShelveNames) }

// fillShelf adds a shelf with items of the batches up to some id, or returns [pgx.ErrNoRows] if those are too few.
// It starts where a run of games does, so that no run lies on two.
func fillShelf(ctx context.Context, tx pgx.Tx, upTo int64) error {
	if _, err := exec(ctx, tx, holdShelves); err != nil {
		return err
	}
	id, err := one[int](ctx, tx, `
		WITH shelved AS (`+firstShelved+`), before AS (
			SELECT b.id, coalesce(i.index, 0) AS index, coalesce(i.file_run, 1) AS run
			FROM (SELECT id FROM batches WHERE id BETWEEN (SELECT batch_id FROM shelved) AND $1 ORDER BY id LIMIT $2) b LEFT JOIN LATERAL (
				SELECT * FROM items WHERE batch_id = b.id AND index < coalesce((SELECT index FROM shelved WHERE batch_id = b.id), $4) ORDER BY index DESC
			) i ON true LIMIT $3
		)
		INSERT INTO shelves (batch_id, index, end_batch, end_index)
		SELECT b.id, b.index, shelved.* FROM before b, shelved
		WHERE run > 0 AND (SELECT count(*) = $3 OR count(DISTINCT id) = $2 FROM before) ORDER BY b.id DESC, b.index LIMIT 1
		RETURNING id`, upTo, shelfBatches, shelfItems, beyondAnyIndex)
	if err != nil {
		return err
	}
	_, err = exec(ctx, tx, `
		INSERT INTO shelved_names (shelf, batch_id, index, items, key)
		SELECT s.id, i.* FROM shelves s, LATERAL (SELECT id FROM batches WHERE id BETWEEN s.end_batch AND s.batch_id OFFSET 0) b, LATERAL (
			SELECT batch_id, index, `+lastPart.run+`, unnest(ARRAY[name_key(name), CASE WHEN `+folderPart.exists+` THEN `+lastPart.key+` END]) AS key FROM items
			WHERE batch_id = b.id AND index >= CASE b.id WHEN s.batch_id THEN s.index ELSE 0 END
				AND index < CASE b.id WHEN s.end_batch THEN s.end_index ELSE $2 END AND length(name) > 0 AND file_run IS DISTINCT FROM 0 OFFSET 0
		) i WHERE s.id = $1 AND key IS NOT NULL ORDER BY key COLLATE "C"`, id, beyondAnyIndex)
	if err == nil {
		_, err = exec(ctx, tx, dropEmptyShelves, id-1)
	}
	return err
}

// dropEmptyShelves drops those from the id $1 on, but for the newest, which says how far the shelves reach.
const dropEmptyShelves = `DELETE FROM shelves s WHERE id >= $1 AND id < (SELECT max(id) FROM shelves) AND NOT EXISTS (SELECT FROM shelved_names WHERE shelf = s.id OFFSET 0)`

// clearShelf removes the names of deleted batches from a shelf.
func (s *Store) clearShelf(ctx context.Context) error {
	var statements pgx.Batch
	statements.Queue(holdShelves)
	statements.Queue(`
		WITH cleared AS (UPDATE shelves SET stale = false WHERE id = (SELECT min(id) FROM shelves WHERE stale) RETURNING *)
		DELETE FROM shelved_names WHERE shelf = (SELECT id FROM cleared)
			AND batch_id NOT IN (SELECT b.id FROM cleared s, LATERAL (SELECT id FROM batches WHERE id BETWEEN s.end_batch AND s.batch_id OFFSET 0) b)`)
	statements.Queue(dropEmptyShelves, 0)
	return send(ctx, s.pool, &statements)
}
