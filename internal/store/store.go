// Package store keeps Cairn's data in Postgres. Its SQL is in the folder sql, as whole statements with names,
// and docs/architecture.md explains the tables.
//
// Exported methods own their transactions, and return a *model.Error for whatever a user may be told.
package store

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"io/fs"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/semaphore"

	"cairn/internal/postgres"
	"cairn/model"
)

// Store is Cairn's database.
type Store struct {
	*postgres.DB

	queryTimeout                time.Duration
	longSearches, briefSearches *semaphore.Weighted
}

// Config says how to connect, and how long a search may take.
type Config struct {
	postgres.Config
	QueryTimeout time.Duration // zero for DefaultQueryTimeout
}

// DefaultQueryTimeout is the default of --query-timeout.
const DefaultQueryTimeout = 30 * time.Second

// Open returns a store without connecting yet.
func Open(ctx context.Context, c Config) (*Store, error) {
	db, err := postgres.Open(ctx, c.Config)
	if err != nil {
		return nil, err
	}
	quarter := max(int64(db.MaxConnections())/4, 1)
	return &Store{
		DB:            db,
		queryTimeout:  cmp.Or(c.QueryTimeout, DefaultQueryTimeout),
		longSearches:  semaphore.NewWeighted(quarter),
		briefSearches: semaphore.NewWeighted(quarter),
	}, nil
}

//go:embed sql/*.sql
var sqlFiles embed.FS

var statements = func() map[string]postgres.Statement {
	byName := map[string]postgres.Statement{}
	paths, _ := fs.Glob(sqlFiles, "sql/*.sql") // the pattern is valid
	for _, path := range paths {
		text, _ := sqlFiles.ReadFile(path) // it is embedded
		for _, statement := range postgres.ParseStatements(string(text)) {
			byName[statement.Name] = statement
		}
	}
	return byName
}()

// sql returns the statement of a name. A test holds the names in the code to those in the files.
func sql(name string) postgres.Statement { return statements[name] }

type args = postgres.Args

// manyRows is the number of rows from which a statement is worth planning afresh, and a COPY its round trips.
const manyRows = 50

// planFor chooses how a transaction on so many rows is planned.
func planFor(tx *postgres.Tx, rows int) {
	if rows >= manyRows {
		tx.PlanAfresh()
	} else {
		tx.KeepPlans()
	}
}

// orNotFound turns "no rows" into a NotFound error with the given message.
func orNotFound(err error, format string, values ...any) error {
	if errors.Is(err, pgx.ErrNoRows) {
		return model.Errorf(model.NotFound, format, values...)
	}
	return err
}

// orNull returns nil for a zero value, which a statement then gets as null.
func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// column returns one field of each row.
func column[R, T any](rows []R, field func(R) T) []T {
	values := make([]T, len(rows))
	for i, row := range rows {
		values[i] = field(row)
	}
	return values
}

// repeat takes steps until one finds nothing more to do.
func repeat(ctx context.Context, step func(context.Context) (more bool, err error)) error {
	for {
		more, err := step(ctx)
		if err != nil || !more {
			return err
		}
	}
}
