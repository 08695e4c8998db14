package store

import (
	"context"
	"time"
)

// EndStalledSessions frees the locks of Cairn's processes that have frozen or vanished in the middle of a round trip,
// as during a COPY. Postgres counts such a session as active, and none of its timeouts ends it. It returns how many it ended.
//
// A COPY is also allowed what a slow link takes for its bytes so far. A session with no lock but its attendance only reads, and is spared.
func (s *Store) EndStalledSessions(ctx context.Context, patience time.Duration) (int64, error) {
	return one[int64](ctx, s.pool, `
		SELECT count(*) FILTER (WHERE pg_terminate_backend(pid)) FROM (
			SELECT pid FROM pg_stat_activity a
			WHERE datname = current_database() AND usename = session_user AND state = 'active' AND wait_event_type = 'Client'
				AND query_start < now() - $1::interval - coalesce((SELECT bytes_processed FROM pg_stat_progress_copy WHERE pid = a.pid), 0) * interval '1 s' / $2::int
				AND (SELECT bool_or(`+isAttendance+`) AND count(*) > 1 FROM pg_locks WHERE pid = a.pid AND locktype IN ('advisory', 'transactionid'))
			OFFSET 0) stalled`, patience, slowestLink)
}
