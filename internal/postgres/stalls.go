package postgres

import (
	"context"
	"time"
)

// A COPY is also allowed the time that a slow link takes for its bytes so far.
// A session that holds no lock but that of every session only reads, and is spared.
var endStalledSessions = newStatement("end_stalled_sessions", `
	WITH stalled AS MATERIALIZED (
		SELECT a.pid
		FROM pg_stat_activity a
		LEFT JOIN pg_stat_progress_copy copy ON copy.pid = a.pid
		WHERE a.datname = current_database() AND a.usename = session_user
			AND a.state = 'active' AND a.wait_event_type = 'Client'
			AND a.query_start < now() - @patience::interval
				- coalesce(copy.bytes_processed, 0) * interval '1 s' / @bytes_a_second::int
			AND (
				SELECT bool_or(classid = @session_lock::oid) AND count(*) > 1
				FROM pg_locks WHERE pid = a.pid AND locktype IN ('advisory', 'transactionid')
			)
	)
	SELECT count(*) FILTER (WHERE pg_terminate_backend(pid)) FROM stalled`)

// EndStalledSessions frees the locks of Cairn's processes that have frozen or vanished in the middle of a round
// trip. Postgres counts such a session as active, and none of its timeouts ends it. It returns how many it ended.
func (db *DB) EndStalledSessions(ctx context.Context, patience time.Duration) (ended int64, err error) {
	err = db.Transact(ctx, func(tx *Tx) error {
		tx.Queue(asLogin, nil)
		ended, err = Value[int64](ctx, tx, endStalledSessions,
			Args{"patience": patience, "bytes_a_second": slowestLink, "session_lock": SessionLockClass})
		return err
	})
	return ended, err
}
