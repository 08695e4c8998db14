package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// Querier is a [DB], on which each statement is a transaction of its own, or a [Tx].
type Querier interface {
	// run sends a statement at once, after read has said what to do with its answer.
	run(ctx context.Context, s Statement, args Args, read func(*pgx.QueuedQuery)) error
}

func (db *DB) run(ctx context.Context, s Statement, args Args, read func(*pgx.QueuedQuery)) error {
	if db.config.Pooled { // only a transaction can have settings there
		return db.transact(ctx, beginWriting, func(tx *Tx) error {
			read(tx.Queue(s, args))
			return nil
		})
	}
	return db.withConnection(ctx, func(conn *pgx.Conn) error {
		return (&Tx{conn: conn}).run(ctx, s, args, read)
	})
}

func (tx *Tx) run(ctx context.Context, s Statement, args Args, read func(*pgx.QueuedQuery)) error {
	read(tx.Queue(s, args))
	return tx.Flush(ctx)
}

// Exec runs a statement, and returns how many rows it touched.
func Exec(ctx context.Context, q Querier, s Statement, args Args) (rows int64, err error) {
	err = q.run(ctx, s, args, func(query *pgx.QueuedQuery) {
		query.Exec(func(tag pgconn.CommandTag) error {
			rows = tag.RowsAffected()
			return nil
		})
	})
	return rows, err
}

// All returns the rows of a statement.
func All[T any](ctx context.Context, q Querier, scan pgx.RowToFunc[T], s Statement, args Args) ([]T, error) {
	rows := []T{}
	err := q.run(ctx, s, args, func(query *pgx.QueuedQuery) { Collect(query, &rows, scan) })
	return rows, err
}

// One returns the first row of a statement, or [pgx.ErrNoRows].
func One[T any](ctx context.Context, q Querier, scan pgx.RowToFunc[T], s Statement, args Args) (row T, err error) {
	rows, err := All(ctx, q, scan, s, args)
	if err != nil {
		return row, err
	}
	if len(rows) == 0 {
		return row, pgx.ErrNoRows
	}
	return rows[0], nil
}

// Value is [One] for a statement of one column.
func Value[T any](ctx context.Context, q Querier, s Statement, args Args) (T, error) {
	return One(ctx, q, pgx.RowTo[T], s, args)
}

// Collect has a queued statement append its rows to a list, once it is sent.
func Collect[T any](query *pgx.QueuedQuery, list *[]T, scan pgx.RowToFunc[T]) {
	query.Query(func(rows pgx.Rows) (err error) {
		*list, err = pgx.AppendRows(*list, rows, scan)
		return err
	})
}
