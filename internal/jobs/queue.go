package jobs

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/redis/go-redis/v9"

	"cairn/internal/model"
	"cairn/internal/store"
)

// Queue keeps Redis in step with what Postgres says is owed. Every process has one.
type Queue struct {
	store      *store.Store
	redis      *redis.Client
	deployment string
	log        *slog.Logger
	metrics    *metrics

	redisDown  atomic.Bool
	lastOutage time.Time // of Postgres; the reconciler's alone

	nudged chan struct{} // holds a token while dirty is not empty
	mu     sync.Mutex
	dirty  map[int64]bool // batches whose window may have room
}

// NewQueue returns a queue on a migrated database. Redis need not be up yet.
func NewQueue(ctx context.Context, db *store.Store, redisURL string, log *slog.Logger, registry prometheus.Registerer) (*Queue, error) {
	deployment, err := db.DeploymentID(ctx)
	if err != nil {
		return nil, fmt.Errorf("read the deployment's id: %w", err)
	}
	client, err := openRedis(redisURL)
	if err != nil {
		return nil, err
	}
	client.AddHook(patience{})
	return &Queue{
		store: db, redis: client, deployment: deployment, log: log, metrics: newMetrics(registry),
		nudged: make(chan struct{}, 1), dirty: map[int64]bool{},
	}, nil
}

// Run dispatches and repairs until the context ends, and then closes the connection to Redis.
func (q *Queue) Run(ctx context.Context) {
	defer q.redis.Close()
	defer every(ctx, reconcileEvery, q.reconcile)()
	defer every(ctx, reconcileEvery, q.sweep)()
	if q.checkRedis(ctx) {
		if policy := evictionPolicy(ctx, q.redis); policy != "" && policy != "noeviction" {
			q.log.Warn("Redis may evict tasks, which delays work; set maxmemory-policy to noeviction", "policy", policy)
		}
	}
	q.dispatch(ctx)
}

// name returns the asynq queue of a class and priority.
func (q *Queue) name(class int, priority model.Priority) string {
	return fmt.Sprintf("cairn-%s-%dMiB-%s", q.deployment, class, priority)
}

// checkRedis reports whether Redis takes writes, and logs each change of that.
func (q *Queue) checkRedis(ctx context.Context) bool {
	err := probe(ctx, q.redis)
	if ctx.Err() != nil {
		return false
	}
	switch wasDown := q.redisDown.Swap(err != nil); {
	case err != nil && !wasDown:
		q.log.Warn("Redis is unavailable; submissions are kept, and work resumes when it returns", "error", err)
	case err == nil && wasDown:
		q.log.Info("Redis is back")
	}
	return err == nil
}

// report logs the failure of a background step, which is tried again later.
func (q *Queue) report(ctx context.Context, what string, err error) {
	if err != nil && !errors.Is(ctx.Err(), context.Canceled) {
		q.log.Warn("could not "+what, "error", err)
	}
}
