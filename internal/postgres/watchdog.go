package postgres

import (
	"context"
	"crypto/tls"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"golang.org/x/sync/singleflight"
)

// A connection can go silent without closing, as after a failover. A fixed
// deadline could not tell that from a long query. So when a connection has been
// quiet for a while, the watchdog asks Postgres, over a new one, what the
// session is doing. Unless it is at work, the connection is cut.
//
// Behind a pooler, or when connections have run out, Postgres cannot be asked. Then [Config.Deadline] stands in.
type watchdog struct {
	db     *DB
	asking singleflight.Group
	open   sync.Map // its keys are the open connections
}

const (
	quietFor = 2 * time.Second
	// slowestLink, in bytes a second, allows for what was sent but may still be on its way.
	slowestLink = 256 << 10
)

// session names a server process. Its pid alone could be another's after a failover.
type session struct {
	PID     int32
	Started int64
}

// asLogin takes back a SET ROLE for one transaction. pg_stat_activity shows a session only to the role that logged in.
var asLogin = newStatement("as_login", `SET LOCAL ROLE NONE`)

var (
	ownSession = newStatement("own_session", `
		SELECT pid, (extract(epoch FROM backend_start) * 1e6)::bigint FROM pg_stat_activity
		WHERE pid = pg_backend_pid()`)
	workingSessions = newStatement("working_sessions", `
		SELECT pid, (extract(epoch FROM backend_start) * 1e6)::bigint FROM pg_stat_activity
		WHERE usename = session_user AND wait_event_type IS DISTINCT FROM 'Client' AND backend_start IS NOT NULL`)
	endSession = newStatement("end_session", `
		SELECT pg_terminate_backend(pid) FROM pg_stat_activity
		WHERE pid = @pid AND (extract(epoch FROM backend_start) * 1e6)::bigint = @started`)
)

// listSessions runs a statement on pg_stat_activity.
func listSessions(ctx context.Context, conn *pgx.Conn, s Statement) (sessions []session, err error) {
	err = transactOn(ctx, conn, `BEGIN`, func(tx *Tx) error {
		tx.Queue(asLogin, nil)
		Collect(tx.Queue(s, nil), &sessions, pgx.RowToStructByPos[session])
		return nil
	})
	return sessions, err
}

// watchedConn is a connection that raises an alarm when it has been quiet for a while.
type watchedConn struct {
	net.Conn
	watchdog   *watchdog
	alarm      *time.Timer
	session    atomic.Pointer[session] // nil while connecting, which has its own timeout
	waiting    atomic.Int32            // reads and writes under way
	moves      atomic.Int64            // those that have ended
	unanswered atomic.Int64            // bytes written since the last read
	quietSince atomic.Pointer[time.Time]
}

func (d *watchdog) dialer(dial pgconn.DialFunc) pgconn.DialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		w := &watchedConn{Conn: conn, watchdog: d}
		w.alarm = time.AfterFunc(time.Hour, func() { d.look(w) })
		d.open.Store(w, nil)
		return w, nil
	}
}

// enrol starts the watch over a connection.
func (d *watchdog) enrol(conn *pgx.Conn, own session) {
	transport := conn.PgConn().Conn()
	if secure, ok := transport.(*tls.Conn); ok {
		transport = secure.NetConn()
	}
	transport.(*watchedConn).session.Store(&own)
}

func (w *watchedConn) Read(p []byte) (int, error) {
	defer w.unanswered.Store(0)
	return w.move(w.Conn.Read, p)
}

func (w *watchedConn) Write(p []byte) (int, error) {
	w.unanswered.Add(int64(len(p)))
	return w.move(w.Conn.Write, p)
}

func (w *watchedConn) move(bytes func([]byte) (int, error), p []byte) (int, error) {
	w.quietSince.Store(new(time.Now()))
	w.waiting.Add(1)
	defer w.waiting.Add(-1)
	defer w.moves.Add(1)
	w.alarm.Reset(quietFor + time.Duration(w.unanswered.Load())*time.Second/slowestLink)
	return bytes(p)
}

func (w *watchedConn) Close() error {
	w.alarm.Stop()
	w.watchdog.open.Delete(w)
	return w.Conn.Close()
}

// look cuts a connection that is waiting in vain. The pool's others are likely dead too,
// so the idle ones are closed, and those in use are looked at without more delay.
func (d *watchdog) look(w *watchedConn) {
	moves := w.moves.Load()
	s := w.session.Load()
	if s == nil || w.waiting.Load() == 0 {
		return
	}
	dead, reached := d.judge(*s, time.Since(*w.quietSince.Load()))
	time.Sleep(100 * time.Millisecond) // for an answer that was just on its way
	if !dead || w.moves.Load() != moves {
		w.alarm.Reset(quietFor)
		return
	}
	d.db.pool.Reset()
	_ = w.Close() // whoever waits on it gets the error
	for other := range d.open.Range {
		other.(*watchedConn).alarm.Reset(0)
	}
	if reached {
		d.end(*s)
	}
}

// judge says whether a session that has been quiet for a time will never answer, and whether Postgres was reached.
func (d *watchdog) judge(s session, quiet time.Duration) (dead, reached bool) {
	overdue := d.db.config.Deadline > 0 && quiet > d.db.config.Deadline
	if d.db.config.Pooled {
		return overdue, false
	}
	working, err, _ := d.asking.Do("", func() (any, error) { return d.workingSessions() })
	if OutOfConnections(err) {
		return overdue, false
	}
	return !working.(map[session]bool)[s], err == nil
}

// workingSessions returns the sessions that are not waiting for their client.
func (d *watchdog) workingSessions() (working map[session]bool, err error) {
	working = map[session]bool{}
	return working, d.db.directly(context.Background(), func(ctx context.Context, conn *pgx.Conn) error {
		sessions, err := listSessions(ctx, conn, workingSessions)
		for _, s := range sessions {
			working[s] = true
		}
		return err
	})
}

// end frees the locks of a session whose client has given up. Failing that, the session's own timeout does.
func (d *watchdog) end(s session) {
	_ = d.db.directly(context.Background(), func(ctx context.Context, conn *pgx.Conn) error {
		return transactOn(ctx, conn, `BEGIN`, func(tx *Tx) error {
			tx.Queue(asLogin, nil)
			tx.Queue(endSession, Args{"pid": s.PID, "started": s.Started})
			return nil
		})
	})
}
