package store

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// querier is a pool, a connection or a transaction.
type querier interface {
	Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error)
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
	SendBatch(ctx context.Context, b *pgx.Batch) pgx.BatchResults
}

// exec runs a statement and returns how many rows it touched.
func exec(ctx context.Context, q querier, sql string, args ...any) (int64, error) {
	tag, err := q.Exec(ctx, sql, args...)
	return tag.RowsAffected(), translate(err)
}

// one returns the only column of a query's only row.
func one[T any](ctx context.Context, q querier, sql string, args ...any) (value T, err error) {
	err = q.QueryRow(ctx, sql, args...).Scan(&value)
	return value, translate(err)
}

// all returns a query's rows.
func all[T any](ctx context.Context, q querier, scan pgx.RowToFunc[T], sql string, args ...any) ([]T, error) {
	rows, _ := q.Query(ctx, sql, args...) // CollectRows reports the error
	values, err := pgx.CollectRows(rows, scan)
	return values, translate(err)
}

// send runs some statements in one round trip, and in one transaction.
func send(ctx context.Context, q querier, statements *pgx.Batch) error {
	return translate(q.SendBatch(ctx, statements).Close())
}

// collect has a statement append its rows to a list once it is sent.
func collect[T any](statement *pgx.QueuedQuery, list *[]T, scan pgx.RowToFunc[T]) {
	statement.Query(func(rows pgx.Rows) (err error) {
		*list, err = pgx.AppendRows(*list, rows, scan)
		return err
	})
}

// race runs a transaction, and again for as long as it loses a race for a
// unique key, or a deadlock. Each loss is another's progress.
func race(transaction func(first bool) error) error {
	const maxAttempts = 20
	for attempt := 1; ; attempt++ {
		err := transaction(attempt == 1)
		if state := sqlState(err); state != uniqueViolation && state != deadlockDetected || attempt == maxAttempts {
			return translate(err)
		}
	}
}

// transact runs work in a transaction, as a race.
func (s *Store) transact(ctx context.Context, work func(pgx.Tx) error) error {
	return race(func(bool) error { return pgx.BeginFunc(ctx, s.pool, work) })
}

// column returns one field of each row.
func column[R, T any](rows []R, field func(R) T) []T {
	values := make([]T, len(rows))
	for i, row := range rows {
		values[i] = field(row)
	}
	return values
}
