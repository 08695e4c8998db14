package postgres

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// Script sends what is queued, and then runs any number of statements that have no parameters.
func (tx *Tx) Script(ctx context.Context, statements string) error {
	if err := tx.Flush(ctx); err != nil {
		return err
	}
	return translate(tx.conn.PgConn().Exec(ctx, statements).Close())
}

// CopyText sends what is queued, and then runs a COPY ... FROM stdin on rows in Postgres's text format.
func (tx *Tx) CopyText(ctx context.Context, statement string, rows io.Reader) error {
	if err := tx.Flush(ctx); err != nil {
		return err
	}
	_, err := tx.conn.PgConn().CopyFrom(ctx, rows, statement)
	return translate(err)
}

// One statement drops all objects of a kind, so their order among themselves does not matter.
var dropStatements = newStatement("drop_statements", `
	WITH here AS (
		SELECT oid FROM pg_namespace WHERE nspname = current_schema()
	), objects (kind, name) AS (
		SELECT CASE relkind WHEN 'v' THEN 'VIEW' WHEN 'S' THEN 'SEQUENCE' WHEN 'c' THEN 'TYPE' ELSE 'TABLE' END,
			oid::regclass::text
		FROM pg_class WHERE relnamespace = (TABLE here) AND relname = ANY(@relations)
		UNION ALL
		SELECT 'FUNCTION', oid::regprocedure::text
		FROM pg_proc WHERE pronamespace = (TABLE here) AND proname = ANY(@functions)
	)
	SELECT 'DROP ' || kind || ' ' || string_agg(name, ', ') FROM objects
	GROUP BY kind
	ORDER BY array_position('{VIEW,TABLE,SEQUENCE,FUNCTION,TYPE}', kind)`)

// Drop drops those of some objects that exist. It refuses if anyone else's object depends on one.
func (tx *Tx) Drop(ctx context.Context, objects Objects) error {
	drops, err := All(ctx, tx, pgx.RowTo[string], dropStatements,
		Args{"relations": append(objects.Relations(), objects.Types...), "functions": objects.Functions})
	if err != nil {
		return err
	}
	err = tx.Script(ctx, strings.Join(drops, ";\n"))
	if e, ok := errors.AsType[*pgconn.PgError](err); ok && e.Code == pgerrcode.DependentObjectsStillExist {
		return fmt.Errorf("something that is not Cairn's depends on its tables; "+
			"drop that, and make it again after the restore:\n%s", e.Detail)
	}
	return err
}
