package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

// The sums of keys are filed in volumes, each of one group and one stretch of time, and sorted by key only within those.
// So one index serves both a search for a key, which looks into every volume, and a list of the keys that some filter leaves.

// volumeKeys fill a volume. A period that ends within one passes over its other keys. A migration has this number too.
const volumeKeys = 25000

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

// volumeChange is what a merge has seen of a volume.
type volumeChange struct {
	id      int64
	newKeys float64 // the share of its marked keys that had no other row
}

// reviseVolumes removes the empty ones, and starts a new one after each that is full and its group's last. Keys are slow to count,
// so it counts rows, and allows up to ten times as many while they repeat keys: a new volume would only have the same again.
// Writers queue behind this, so it soon gives way to one that is slow, and leaves the work to the volume's next change.
func (s *Store) reviseVolumes(ctx context.Context, changes []volumeChange) error {
	const (
		rowsOfIt = `(SELECT FROM sums_by_key WHERE volume = c.id OFFSET `
		isLast   = `volume_at(coalesce(result_group, id), 'infinity') = id`
	)
	due, err := all(ctx, s.pool, pgx.RowTo[int64], `
		SELECT id FROM unnest($1::bigint[], $2::float[]) c (id, new_keys) LEFT JOIN volumes USING (id)
		WHERE since IS NOT NULL AND NOT EXISTS `+rowsOfIt+`0) OR `+isLast+` AND EXISTS `+rowsOfIt+`$3 / greatest(new_keys, 0.1))`,
		column(changes, func(c volumeChange) int64 { return c.id }), column(changes, func(c volumeChange) float64 { return c.newKeys }), volumeKeys)
	if err != nil || len(due) == 0 {
		return err
	}
	var statements pgx.Batch
	statements.Queue(`SELECT set_config('lock_timeout', '100ms', true)`)
	statements.Queue(holdVolumes)
	statements.Queue(`DELETE FROM volumes c WHERE id = ANY($1) AND NOT EXISTS `+rowsOfIt+`0)`, due)
	// The lead is for a released worker whose snapshot is older than its look at the volumes.
	statements.Queue(`
		INSERT INTO volumes (result_group, since)
		SELECT coalesce(result_group, id), greatest(clock_timestamp(), since, (SELECT max(solved_at) FROM results)) + interval '100 ms'
		FROM unnest($1::bigint[]) c (id) LEFT JOIN volumes USING (id) WHERE `+isLast+` AND EXISTS `+rowsOfIt+`0)`, due)
	switch err := send(ctx, s.pool, &statements); {
	case sqlState(err) == lockNotAvailable:
		return nil
	case err != nil:
		return err
	}
	return s.markRepeatedKeys(ctx, due)
}

// markRepeatedKeys has the next merge tidy all keys of some volumes, which will get no more rows to set that off. A mark is a row of no results.
func (s *Store) markRepeatedKeys(ctx context.Context, volumes []int64) error {
	_, err := exec(ctx, s.pool, `
		INSERT INTO sums_by_key (volume, key_text, `+keyColumn+`, solved_at, last_at, results, job_ids, to_merge)
		SELECT id, k.*, 0, '{}', true FROM unnest($1::bigint[]) id, LATERAL (
			SELECT key_text, `+keyColumn+`, max(last_at), max(last_at) FROM sums_by_key WHERE volume = id GROUP BY 1, 2 HAVING count(*) > 1
		) k`, volumes)
	return err
}
