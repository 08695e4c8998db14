package bench

import (
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hibiken/asynq"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/redis/go-redis/v9"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
	"golang.org/x/sync/errgroup"

	"cairn/internal/game"
	"cairn/internal/input"
	h "cairn/test/harness"
)

// The peers get every advantage: Cairn's own reader and solver, no HTTP, input
// that is already split, one table, and ample concurrency.
const (
	peerWorkers     = 64
	peerConnections = 32
	peerProducers   = 16
)

// peer is a service that solves a board and stores one row.
type peer struct {
	pool *pgxpool.Pool
	left sync.WaitGroup
}

func newPeer(b *testing.B, c *h.Cluster, items int) *peer {
	config := h.Must(pgxpool.ParseConfig(c.DatabaseURL))(b)
	config.MaxConns = peerConnections
	p := &peer{pool: h.Must(pgxpool.NewWithConfig(b.Context(), config))(b)}
	const table = `CREATE TABLE results (
		hash bytea PRIMARY KEY, input text, result json, solved_at timestamptz DEFAULT now())`
	h.Must(p.pool.Exec(b.Context(), table))(b)
	p.left.Add(items)
	return p
}

type tools struct {
	reader    input.Reader
	canonical input.Canonical
	solver    *game.BoardSolver
}

var toolPool = sync.Pool{
	New: func() any { return &tools{solver: game.BoardType.NewSolver(1 << 20).(*game.BoardSolver)} },
}

func solveToRow(ctx context.Context, board string) ([]any, error) {
	t := toolPool.Get().(*tools)
	defer toolPool.Put(t)
	t.reader.Reset(strings.NewReader(board), input.Options{})
	read, err := t.reader.Next(input.Tee(&t.canonical, t.solver.Sink()))
	if err != nil {
		return nil, err
	}
	g := read.Game
	hash := t.canonical.Finish(g).Hash
	result, err := json.Marshal(t.solver.Solve(ctx, []game.Game{g})[0].Result.Value)
	return []any{hash[:], board, result}, err
}

func (p *peer) handle(ctx context.Context, board string) error {
	row, err := solveToRow(ctx, board)
	if err != nil {
		return err
	}
	const insert = `INSERT INTO results (hash, input, result) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`
	tag, err := p.pool.Exec(ctx, insert, row...)
	if tag.RowsAffected() == 1 {
		p.left.Done()
	}
	return err
}

// runAsynq enqueues a task for each board.
func runAsynq(b *testing.B, c *h.Cluster, boards []string) time.Duration {
	p := newPeer(b, c, len(boards))
	defer p.pool.Close()
	options := h.Must(redis.ParseURL(c.RedisURL))(b)
	options.PoolSize = peerWorkers + peerProducers
	connection := redis.NewClient(options)
	defer connection.Close()
	server := asynq.NewServerFromRedisClient(
		connection,
		asynq.Config{Concurrency: peerWorkers, TaskCheckInterval: 25 * time.Millisecond, LogLevel: asynq.ErrorLevel},
	)
	handle := func(ctx context.Context, task *asynq.Task) error { return p.handle(ctx, string(task.Payload())) }
	h.Check(b, server.Start(asynq.HandlerFunc(handle)))
	defer server.Shutdown()
	client := asynq.NewClientFromRedisClient(connection)
	return timed(func() {
		var producers errgroup.Group
		for share := range slices.Chunk(boards, len(boards)/peerProducers) {
			producers.Go(func() error {
				for _, board := range share {
					if _, err := client.Enqueue(asynq.NewTask("solve", []byte(board))); err != nil {
						return err
					}
				}
				return nil
			})
		}
		h.Check(b, producers.Wait())
		p.left.Wait()
	})
}

type riverArgs struct{ Board string }

func (riverArgs) Kind() string { return "solve" }

// runRiver inserts a job for each board, in bulk by COPY.
func runRiver(b *testing.B, c *h.Cluster, boards []string) time.Duration {
	p := newPeer(b, c, len(boards))
	defer p.pool.Close()
	driver := riverpgxv5.New(p.pool)
	quiet := slog.New(slog.DiscardHandler)
	migrator := h.Must(rivermigrate.New(driver, &rivermigrate.Config{Logger: quiet}))(b)
	h.Must(migrator.Migrate(b.Context(), rivermigrate.DirectionUp, nil))(b)
	workers := river.NewWorkers()
	handle := func(ctx context.Context, job *river.Job[riverArgs]) error { return p.handle(ctx, job.Args.Board) }
	river.AddWorker(workers, river.WorkFunc(handle))
	client := h.Must(river.NewClient(driver, &river.Config{
		Queues: map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: 2000}}, Workers: workers, Logger: quiet,
		FetchCooldown: 20 * time.Millisecond, FetchPollInterval: 50 * time.Millisecond,
	}))(b)
	h.Check(b, client.Start(b.Context()))
	defer func() { h.Check(b, client.Stop(b.Context())) }()
	return timed(func() {
		for share := range slices.Chunk(boards, 10_000) {
			jobs := make([]river.InsertManyParams, len(share))
			for i, board := range share {
				jobs[i].Args = riverArgs{board}
			}
			h.Must(client.InsertManyFast(b.Context(), jobs))(b)
		}
		p.left.Wait()
	})
}

// runCopy times only the storing of rows that were solved beforehand: the limit for any queue.
func runCopy(b *testing.B, c *h.Cluster, boards []string) time.Duration {
	p := newPeer(b, c, 0)
	defer p.pool.Close()
	rows := make([][]any, len(boards))
	for i, board := range boards {
		rows[i] = h.Must(solveToRow(b.Context(), board))(b)
	}
	columns := []string{"hash", "input", "result"}
	return timed(func() {
		h.Must(p.pool.CopyFrom(b.Context(), pgx.Identifier{"results"}, columns, pgx.CopyFromRows(rows)))(b)
	})
}
