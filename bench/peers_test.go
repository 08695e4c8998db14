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
	config := h.Must(pgxpool.ParseConfig(c.DatabaseURL))
	config.MaxConns = peerConnections
	p := &peer{pool: h.Must(pgxpool.NewWithConfig(b.Context(), config))}
	h.Must(
		p.pool.Exec(
			b.Context(),
			`CREATE TABLE results (hash bytea PRIMARY KEY, input text, result json, solved_at timestamptz DEFAULT now())`,
		),
	)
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

func solveToRow(ctx context.Context, board string) []any {
	t := toolPool.Get().(*tools)
	defer toolPool.Put(t)
	t.reader.Reset(strings.NewReader(board), input.Options{})
	g := h.Must(t.reader.Next(input.Tee(&t.canonical, t.solver.Sink()))).Game
	hash := t.canonical.Finish(g).Hash
	return []any{hash[:], board, h.Must(json.Marshal(t.solver.Solve(ctx, []game.Game{g})[0].Result.Value))}
}

func (p *peer) handle(ctx context.Context, board string) error {
	tag, err := p.pool.Exec(
		ctx,
		`INSERT INTO results (hash, input, result) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
		solveToRow(ctx, board)...)
	if tag.RowsAffected() == 1 {
		p.left.Done()
	}
	return err
}

// runAsynq enqueues a task for each board.
func runAsynq(b *testing.B, c *h.Cluster, boards []string) time.Duration {
	p := newPeer(b, c, len(boards))
	defer p.pool.Close()
	options := h.Must(redis.ParseURL(c.RedisURL))
	options.PoolSize = peerWorkers + peerProducers
	connection := redis.NewClient(options)
	defer connection.Close()
	server := asynq.NewServerFromRedisClient(
		connection,
		asynq.Config{Concurrency: peerWorkers, TaskCheckInterval: 25 * time.Millisecond, LogLevel: asynq.ErrorLevel},
	)
	h.Check(
		server.Start(
			asynq.HandlerFunc(
				func(ctx context.Context, t *asynq.Task) error { return p.handle(ctx, string(t.Payload())) },
			),
		),
	)
	defer server.Shutdown()
	client := asynq.NewClientFromRedisClient(connection)
	return timed(func() {
		var producers errgroup.Group
		for share := range slices.Chunk(boards, len(boards)/peerProducers) {
			producers.Go(func() error {
				for _, board := range share {
					h.Must(client.Enqueue(asynq.NewTask("solve", []byte(board))))
				}
				return nil
			})
		}
		h.Check(producers.Wait())
		p.left.Wait()
	})
}

type riverArgs struct{ Board string }

func (riverArgs) Kind() string { return "solve" }

// runRiver inserts a job for each board, in bulk by COPY.
func runRiver(b *testing.B, c *h.Cluster, boards []string) time.Duration {
	p := newPeer(b, c, len(boards))
	defer p.pool.Close()
	driver, quiet := riverpgxv5.New(p.pool), slog.New(slog.DiscardHandler)
	h.Must(
		h.Must(rivermigrate.New(driver, &rivermigrate.Config{Logger: quiet})).
			Migrate(b.Context(), rivermigrate.DirectionUp, nil),
	)
	workers := river.NewWorkers()
	river.AddWorker(
		workers,
		river.WorkFunc(
			func(ctx context.Context, job *river.Job[riverArgs]) error { return p.handle(ctx, job.Args.Board) },
		),
	)
	client := h.Must(river.NewClient(driver, &river.Config{
		Queues: map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: 2000}}, Workers: workers, Logger: quiet,
		FetchCooldown: 20 * time.Millisecond, FetchPollInterval: 50 * time.Millisecond,
	}))
	h.Check(client.Start(b.Context()))
	defer func() { h.Check(client.Stop(b.Context())) }()
	return timed(func() {
		for share := range slices.Chunk(boards, 10_000) {
			jobs := make([]river.InsertManyParams, len(share))
			for i, board := range share {
				jobs[i].Args = riverArgs{board}
			}
			h.Must(client.InsertManyFast(b.Context(), jobs))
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
		rows[i] = solveToRow(b.Context(), board)
	}
	return timed(func() {
		h.Must(
			p.pool.CopyFrom(
				b.Context(),
				pgx.Identifier{"results"},
				[]string{"hash", "input", "result"},
				pgx.CopyFromRows(rows),
			),
		)
	})
}
