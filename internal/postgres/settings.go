package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// applySettings replaces those defaults of a server that would make Cairn wrong or slow, or stop it.
// They last for the session, or if @local is true for the transaction.
//
//   - A commit must be on disk before anyone is told of it. Any level but "off" sees to that, and so stays.
//   - Each statement must see what was committed while the one before it waited for a lock.
//   - Cairn bounds its statements itself.
//   - Compiling one of Cairn's statements takes longer than it saves.
//   - The first timeout frees the locks of a process that freezes between round trips, and the second outlasts it.
var applySettings = newStatement("apply_settings", `
	SELECT set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), @local),
		set_config('default_transaction_isolation', 'read committed', @local),
		set_config('statement_timeout', '0', @local),
		set_config('jit', 'off', @local),
		set_config('idle_in_transaction_session_timeout', '8s', @local),
		set_config('lock_timeout', '10s', @local)`)

// SessionLockClass is the class of the advisory lock that each session of the pool holds for as long as it lasts.
// A worker's sessions share a lock on its id, which is therefore free once the worker is dead. Those of other
// processes share one on the empty name. So these locks also tell Cairn's sessions from any others.
// Behind a pooler, each transaction holds the lock instead.
const SessionLockClass = 1128352075

var (
	// The timeout ends a session whose client has left without a word. The pool keeps none idle for that long.
	markSession = newStatement("mark_session", `
		SELECT pg_advisory_lock_shared(@class, hashtext(@worker)), set_config('idle_session_timeout', '5min', false)`)
	markTransaction = newStatement("mark_transaction", `SELECT pg_advisory_xact_lock_shared(@class, hashtext(@worker))`)
)

// setUpSession prepares a new connection that has a session of its own.
func (db *DB) setUpSession(ctx context.Context, conn *pgx.Conn) error {
	session := &Tx{conn: conn}
	session.Queue(applySettings, Args{"local": false})
	session.Queue(markSession, Args{"class": SessionLockClass, "worker": db.config.Worker})
	return session.Flush(ctx)
}

// setUpTransaction does the same behind a pooler, where a session's settings would not follow its client.
func (db *DB) setUpTransaction(tx *Tx) {
	tx.Queue(applySettings, Args{"local": true})
	tx.Queue(markTransaction, Args{"class": SessionLockClass, "worker": db.config.Worker})
}
