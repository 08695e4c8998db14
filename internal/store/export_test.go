package store

import (
	"context"
	"io/fs"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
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
