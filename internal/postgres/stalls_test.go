package postgres_test

import (
	"context"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	h "cairn/test/harness"
)

func TestOnlyCairnsOwnStalledWritersAreEnded(t *testing.T) {
	// unfinished sends a statement, but not the end of its round trip, and reads no answer.
	unfinished := func(sql string) func(*testing.T, *pgconn.PgConn) {
		return func(t *testing.T, conn *pgconn.PgConn) {
			pipeline := conn.StartPipeline(t.Context())
			pipeline.SendQueryParams(sql, nil, nil, nil, nil)
			h.Check(t, pipeline.Flush())
		}
	}
	// copying sends some kilobytes, and then no more.
	copying := func(kilobytes int) func(*testing.T, *pgconn.PgConn) {
		return func(t *testing.T, conn *pgconn.PgConn) {
			rows, feed := io.Pipe()
			ended := make(chan struct{})
			go func() {
				defer close(ended)
				_, _ = conn.CopyFrom(t.Context(), rows, `COPY notes FROM STDIN`)
			}()
			t.Cleanup(func() {
				_ = feed.Close()
				<-ended
			})
			h.Must(io.WriteString(feed, strings.Repeat(strings.Repeat("x", 1023)+"\n", kilobytes)))(t)
		}
	}
	const insert, flood = `INSERT INTO notes VALUES ('x')`, `repeat('x', 30000000)`
	for name, c := range map[string]struct {
		stall    func(*testing.T, *pgconn.PgConn)
		foreign  bool
		patience time.Duration
		ended    int64
	}{
		"between two statements":       {stall: unfinished(insert), ended: 1},
		"with an advisory lock alone":  {stall: unfinished(`SELECT pg_advisory_xact_lock(7)`), ended: 1},
		"while its answer is sent":     {stall: unfinished(insert + ` RETURNING ` + flood), ended: 1},
		"in a COPY":                    {stall: copying(70), ended: 1},
		"not after a long COPY":        {stall: copying(50_000)},
		"not before its time":          {stall: unfinished(insert), patience: time.Hour},
		"not a reader":                 {stall: unfinished(`SELECT ` + flood)},
		"not another program's writer": {stall: unfinished(insert), foreign: true},
	} {
		t.Run(name, func(t *testing.T) {
			db, url := open(t)
			h.Exec(t, url, `CREATE TABLE notes (note text)`)
			connect := db.TakeConnection
			if c.foreign {
				connect = func(ctx context.Context) (*pgconn.PgConn, error) { return pgconn.Connect(ctx, url) }
			}
			conn := h.Must(connect(t.Context()))(t)
			t.Cleanup(func() { _ = conn.Conn().Close() })
			c.stall(t, conn)
			h.Eventually(t, "it has stood still for a second", func() bool {
				return h.Count(t, url, `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()
					AND state = 'active' AND wait_event_type = 'Client' AND query_start < now() - interval '1 s'`) == 1
			})
			h.Equal(t, "sessions ended", h.Must(db.EndStalledSessions(t.Context(), c.patience))(t), c.ended)
		})
	}
}
