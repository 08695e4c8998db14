package postgres

import (
	"context"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5"
)

// Tx is a transaction that spends few round trips. A queued statement goes to the server with the next one
// whose answer is needed, or else with the COMMIT. So a transaction that only queues takes one round trip.
type Tx struct {
	conn   *pgx.Conn
	queued pgx.Batch
}

// Queue adds a statement to the next round trip. Its error is that of the round trip.
func (tx *Tx) Queue(s Statement, args Args) *pgx.QueuedQuery {
	return tx.queued.Queue(s.SQL, s.values(args)...)
}

// Flush sends what is queued, and reads the answers.
func (tx *Tx) Flush(ctx context.Context) error {
	if tx.queued.Len() == 0 {
		return nil
	}
	batch := tx.queued
	tx.queued = pgx.Batch{}
	return translate(tx.conn.SendBatch(ctx, &batch).Close())
}

// Copy sends what is queued, and then adds rows to a table. It takes two more round trips than an INSERT,
// and about two thirds of the server's time.
func (tx *Tx) Copy(ctx context.Context, table string, columns []string, rows pgx.CopyFromSource) error {
	if err := tx.Flush(ctx); err != nil {
		return err
	}
	_, err := tx.conn.CopyFrom(ctx, pgx.Identifier{table}, columns, rows)
	return translate(err)
}

// PlanAfresh has the transaction's statements planned for their own arguments, and for the present size of the
// tables. Otherwise a session soon keeps one plan for a statement, which may date from when the tables were tiny.
// A search, or a statement on thousands of rows, cannot afford that.
func (tx *Tx) PlanAfresh() {
	tx.queued.Queue(`SET LOCAL plan_cache_mode = force_custom_plan`)
}

// KeepPlans is for a transaction on a few rows, whose statements take longer to plan than to run.
// Each is planned once, and by index even where a table is still small enough to scan.
func (tx *Tx) KeepPlans() {
	tx.queued.Queue(`SELECT set_config('plan_cache_mode', 'force_generic_plan', true),
		set_config('enable_seqscan', 'off', true),
		set_config('enable_hashjoin', 'off', true),
		set_config('enable_mergejoin', 'off', true)`)
}

// AvoidSorting has the transaction's statements read their rows in the order of an index. The planner would
// otherwise sort what it takes for a row or two, and keep that plan when they have become thousands.
func (tx *Tx) AvoidSorting() {
	tx.queued.Queue(`SET LOCAL enable_sort = off`)
}

const (
	beginWriting = `BEGIN ISOLATION LEVEL READ COMMITTED`
	beginReading = `BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY`
)

// Transact runs work in a transaction, and again for as long as that loses a race for a unique key, or a
// deadlock. Each loss is another transaction's progress.
func (db *DB) Transact(ctx context.Context, work func(*Tx) error) error {
	const maxAttempts = 20
	for attempt := 1; ; attempt++ {
		err := db.transact(ctx, beginWriting, work)
		state := SQLState(err)
		lostRace := state == pgerrcode.UniqueViolation || state == pgerrcode.DeadlockDetected
		if !lostRace || attempt == maxAttempts {
			return err
		}
	}
}

// Snapshot runs work in a transaction that only reads, and that sees the database as of one moment.
func (db *DB) Snapshot(ctx context.Context, work func(*Tx) error) error {
	return db.transact(ctx, beginReading, work)
}

func (db *DB) transact(ctx context.Context, begin string, work func(*Tx) error) error {
	return db.withConnection(ctx, func(conn *pgx.Conn) error {
		return transactOn(ctx, conn, begin, func(tx *Tx) error {
			if db.config.Pooled {
				db.setUpTransaction(tx)
			}
			return work(tx)
		})
	})
}

func transactOn(ctx context.Context, conn *pgx.Conn, begin string, work func(*Tx) error) error {
	tx := &Tx{conn: conn}
	tx.queued.Queue(begin)
	err := work(tx)
	if err == nil {
		tx.queued.Queue(`COMMIT`)
		err = tx.Flush(ctx)
	}
	const idle = 'I'
	if err != nil && conn.PgConn().TxStatus() != idle {
		_, _ = conn.Exec(ctx, `ROLLBACK`) // if this fails, the pool closes the connection
	}
	return err
}
