package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

// The sums of keys are filed in volumes, each of one group and one stretch of time, and sorted by key only within those.
// So one index serves both a search for a key, which looks into every volume, and a list of the keys that some filter leaves.

// volumeRows fill a volume. A period that ends within one passes over its other rows. A migration has this number too.
const volumeRows = 25000

// volumes selects the id and the group of each volume that may have matches in a period.
func (q *search) volumes(f model.Filter, p period) string {
	return `SELECT * FROM (` + q.groups(f, period{floor(p.from, widths[0]), ceiling(p.to, widths[0])}) + `) g, LATERAL (` + q.fill(`
		SELECT volume_at(g.key, %[1]s) id UNION ALL SELECT id FROM volumes WHERE result_group = g.key AND since > %[1]s AND since < %[2]s`, p.from, p.to) + `
	) v WHERE g.` + truthColumn + ` IS NOT NULL`
}

// volumesNow returns the volume in which this transaction must list each of some results.
func volumesNow(ctx context.Context, tx pgx.Tx, results []resultRow) (volumes []int64, err error) {
	var q search
	sql := `SELECT volume_at(` + resultGroup + `, now()) FROM unnest(` + q.groupArrays(results) + `) WITH ORDINALITY r (` + groupColumns + `, place) ORDER BY place`
	var statements pgx.Batch
	statements.Queue(shareVolumes)
	collect(statements.Queue(sql, q.args...), &volumes, pgx.RowTo[int64])
	err = send(ctx, tx, &statements)
	return volumes, err
}

// reviseVolumes looks at some volumes that have changed. It removes the empty ones, and starts a new one after each that is full and its group's last.
// Writers queue behind that, so it soon gives way to one that is slow, and leaves the work to the volume's next change.
func (s *Store) reviseVolumes(ctx context.Context, ids []int64) error {
	const (
		isEmpty = `NOT EXISTS (SELECT FROM sums_by_key WHERE volume = v.id OFFSET 0)`
		isLast  = `volume_at(coalesce(result_group, id), 'infinity') = id`
		changed = `unnest($1::bigint[]) changed (id) LEFT JOIN volumes v USING (id)`
	)
	due, err := all(ctx, s.pool, pgx.RowTo[int64], `
		SELECT id FROM `+changed+` WHERE v.id IS NOT NULL AND `+isEmpty+`
			OR `+isLast+` AND EXISTS (SELECT FROM sums_by_key WHERE volume = changed.id OFFSET $2)`, ids, volumeRows)
	if err != nil || len(due) == 0 {
		return err
	}
	var statements pgx.Batch
	statements.Queue(`SELECT set_config('lock_timeout', '100ms', true)`)
	statements.Queue(holdVolumes)
	statements.Queue(`DELETE FROM volumes v WHERE id = ANY($1) AND `+isEmpty, due)
	// The lead is for a released worker whose snapshot is older than its look at the volumes.
	statements.Queue(`
		INSERT INTO volumes (result_group, since)
		SELECT coalesce(result_group, id), greatest(clock_timestamp(), since, (SELECT max(solved_at) FROM results)) + $2::interval
		FROM `+changed+` WHERE `+isLast+` AND EXISTS (SELECT FROM sums_by_key WHERE volume = changed.id OFFSET 0)`, due, 100*time.Millisecond)
	if err = send(ctx, s.pool, &statements); sqlState(err) == lockNotAvailable {
		return nil
	}
	return err
}
