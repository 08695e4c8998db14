package postgres

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5"
)

// The smallest come first, since what they give back makes room for the copies of the others.
var tableSizes = newStatement("table_sizes", `
	SELECT oid::regclass::text, pg_total_relation_size(oid), pg_has_role(relowner, 'USAGE') FROM pg_class
	WHERE oid = ANY(ARRAY(SELECT to_regclass(name) FROM unnest(@tables::text[]) name))
	ORDER BY 2`)

// RewriteTables copies each of Cairn's tables without its free space. Nobody can use a table meanwhile.
func (db *DB) RewriteTables(ctx context.Context, progress func(message string)) error {
	const worthRewriting = 128 << 10
	type table struct {
		Name    string // as SQL spells it
		Bytes   int64
		IsOwned bool
	}
	tables, err := All(ctx, db, pgx.RowToStructByPos[table], tableSizes,
		Args{"tables": objectsAt(LatestSchema()).Tables})
	if err != nil {
		return err
	}
	for _, t := range tables {
		if !t.IsOwned { // Postgres would pass it over with a mere warning
			return fmt.Errorf("only its owner can compact the table %s; connect as that user", t.Name)
		}
		if t.Bytes < worthRewriting {
			continue
		}
		err := db.Alone(ctx, progress, func(session *Session) error {
			session.Report("rewriting the table %s, of %s", t.Name, humanize.IBytes(uint64(t.Bytes)))
			_, err := session.conn.Exec(ctx, `VACUUM (FULL, ANALYZE) `+t.Name)
			return err
		})
		if err != nil {
			return err
		}
	}
	// This lets Postgres remove the log of the copies at once. If the user may not ask for it, one soon comes anyway.
	_, err = Exec(ctx, db, Statement{SQL: `CHECKPOINT`}, nil)
	if SQLState(err) == pgerrcode.InsufficientPrivilege {
		return nil
	}
	return err
}
