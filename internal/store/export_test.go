package store

import (
	"context"
	"io/fs"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"cairn/internal/model"
)

// MigrateWith is Migrate with other migrations.
func (s *Store) MigrateWith(ctx context.Context, files fs.FS) error { return s.migrate(ctx, files) }

// OpenHearing is Open with one connection, whose notices go to a function.
func OpenHearing(ctx context.Context, url string, hear func(message string)) (*Store, error) {
	config, err := pgxpool.ParseConfig(url + "&pool_max_conns=1")
	if err != nil {
		return nil, err
	}
	config.ConnConfig.OnNotice = func(_ *pgconn.PgConn, notice *pgconn.Notice) { hear(notice.Message) }
	return open(ctx, config, "")
}

// TakeConnection takes a connection out of the pool for good.
func (s *Store) TakeConnection(ctx context.Context) (*pgconn.PgConn, error) {
	conn, err := s.pool.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	return conn.Hijack().PgConn(), nil
}

// ResultsBySums is Results with no glance at the newest.
func (s *Store) ResultsBySums(ctx context.Context, f model.Filter, cursor string, limit int) (model.Page[model.Job], error) {
	h, err := askResults(f, cursor, limit)
	if err == nil {
		_, err = s.bringSumsUpToDate(ctx)
	}
	if err != nil {
		return model.Page[model.Job]{}, err
	}
	return s.resultsBySums(ctx, h)
}
