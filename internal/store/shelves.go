package store

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
)

// An index has one order, and a search needs two: it picks by name, and lists by batch. So the list of all items
// is cut into shelves, from the oldest on, and the keys of each are indexed apart. A common key is sought shelf by shelf.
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

// restInUploads is a process's pause between shelves while an upload is under way. Shelving a named item takes over half as long as storing and solving it.
const restInUploads = 4 * time.Second

// shelver is what a process remembers between its turns at the shelves.
type shelver struct {
	sync.Mutex
	visible  int64 // no batch up to this one has yet to appear
	tooFew   int64 // the batches up to this one were found to fill no further shelf
	lastTurn time.Time
}

// Shelve fills one shelf, or else refills one whose items have changed. It reports whether there may be more to do now.
func (s *Store) Shelve(ctx context.Context) (more bool, err error) {
	return s.shelve(ctx, restInUploads)
}

// ShelveAll does at once what any server would do by and by.
func (s *Store) ShelveAll(ctx context.Context) error {
	return repeat(ctx, func(ctx context.Context) (bool, error) { return s.shelve(ctx, 0) })
}

func (s *Store) shelve(ctx context.Context, rest time.Duration) (more bool, err error) {
	if ready, err := s.fullyMigrated(ctx); err != nil || !ready {
		return false, err
	}
	s.shelver.Lock()
	defer s.shelver.Unlock()
	var closed int64 // the batches up to this one will get no more items
	var uploading, stale bool
	var look pgx.Batch
	// Ids are drawn before a commit, so a lower one may be on its way for as long as anyone is writing batches.
	look.Queue(`
		SELECT greatest($1, (SELECT max(id) FROM batches WHERE NOT EXISTS (
			SELECT FROM pg_locks l JOIN pg_database d ON d.oid = l.database
			WHERE datname = current_database() AND relation = 'batches'::regclass AND mode = 'RowExclusiveLock')))`, s.shelver.visible,
	).QueryRow(func(row pgx.Row) error { return row.Scan(&s.shelver.visible) })
	look.Queue(`
		SELECT coalesce(min(id + 0) - 1, 1e18)::bigint, count(*) > 0, EXISTS (SELECT FROM shelves WHERE stale) OR EXISTS (TABLE shelf_changes)
		FROM batches WHERE state = 'receiving'`).
		QueryRow(func(row pgx.Row) error { return row.Scan(&closed, &uploading, &stale) })
	if err := send(ctx, s.pool, &look); err != nil || uploading && time.Since(s.shelver.lastTurn) < rest {
		return false, err
	}
	defer func() { s.shelver.lastTurn = time.Now() }()
	if closed = min(closed, s.shelver.visible); closed > s.shelver.tooFew {
		if err := s.transact(ctx, func(tx pgx.Tx) error { return addShelf(ctx, tx, closed) }); !errors.Is(err, pgx.ErrNoRows) {
			return err == nil, err
		}
		s.shelver.tooFew = closed
	}
	if !stale {
		return false, nil
	}
	return true, s.transact(ctx, func(tx pgx.Tx) error { return refillShelf(ctx, tx) })
}

// addShelf fills a new shelf with items of the batches up to some id, or returns [pgx.ErrNoRows] if those are too few.
// It starts where a run of games does, so that no run lies on two.
func addShelf(ctx context.Context, tx pgx.Tx, upTo int64) error {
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
	return fillShelf(ctx, tx, id)
}

// refillShelf marks the shelves of some changes as stale, and refills the oldest such shelf, if there is one.
func refillShelf(ctx context.Context, tx pgx.Tx) error {
	var stale []int
	var statements pgx.Batch
	statements.Queue(holdShelves)
	statements.Queue(`
		WITH taken AS (DELETE FROM shelf_changes WHERE ctid = ANY(ARRAY(SELECT ctid FROM shelf_changes LIMIT 1000)) RETURNING *)
		UPDATE shelves s SET stale = true WHERE NOT stale AND EXISTS (
			SELECT FROM taken t WHERE (-t.batch_id, last_index) >= (-s.batch_id, s.index) AND (-t.batch_id, first_index) < (-end_batch, end_index))`)
	collect(statements.Queue(`
		WITH oldest AS (UPDATE shelves SET stale = false WHERE id = (SELECT min(id) FROM shelves WHERE stale) RETURNING id),
		emptied AS (DELETE FROM shelf_keys WHERE shelf = (TABLE oldest))
		TABLE oldest`), &stale, pgx.RowTo[int])
	if err := send(ctx, tx, &statements); err != nil || len(stale) == 0 {
		return err
	}
	return fillShelf(ctx, tx, stale[0])
}

// fillShelf gives an empty shelf its keys. It drops that shelf and the one before if they have none, but never the newest, which says how far the shelves reach.
func fillShelf(ctx context.Context, tx pgx.Tx, id int) error {
	var statements pgx.Batch
	statements.Queue(`SET LOCAL enable_sort = off`) // or all the items of a common job may be sorted for each of them
	statements.Queue(`INSERT INTO shelf_keys (shelf, batch_id, index, items, key) SELECT $1, * FROM (`+keysOf(`
		SELECT i.* FROM shelves s, LATERAL (SELECT id FROM batches WHERE id BETWEEN s.end_batch AND s.batch_id OFFSET 0) b, LATERAL (
			SELECT * FROM items WHERE batch_id = b.id
				AND index >= CASE b.id WHEN s.batch_id THEN s.index ELSE 0 END AND index < CASE b.id WHEN s.end_batch THEN s.end_index ELSE $2 END OFFSET 0
		) i WHERE s.id = $1`)+`) k ORDER BY key`, id, beyondAnyIndex)
	statements.Queue(`
		DELETE FROM shelves s WHERE id BETWEEN $1 - 1 AND $1 AND id < (SELECT max(id) FROM shelves)
			AND NOT EXISTS (SELECT FROM shelf_keys WHERE shelf = s.id OFFSET 0)`, id)
	return send(ctx, tx, &statements)
}

// staleShelves selects the ids of those whose keys may have the wrong state, and perhaps of others too.
const staleShelves = `
	SELECT id FROM shelves, (SELECT min(batch_id) AS oldest, max(batch_id) AS newest FROM shelf_changes) changed
	WHERE stale OR batch_id >= oldest AND end_batch <= newest`
