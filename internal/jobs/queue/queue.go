// Package queue hands slices of work to workers through asynq.
// It knows leases, room, attempts and windows,
// but no game, and nothing of what a slice means: that is a [Kind].
//
// Postgres records what is owed. Redis holds only the ids of slices, and
// carries hints that save waiting for a poll, so it may be wiped at any moment.
package queue

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/redis/go-redis/v9"

	"cairn/internal/model"
	"cairn/internal/store"
)

// Queue keeps Redis in step with what Postgres says is owed. Every process has one.
type Queue struct {
	Store   *store.Store
	Log     *slog.Logger
	Metrics *Metrics

	redisURL   string
	redis      *redis.Client
	deployment atomic.Pointer[string]
	health     health

	refills, laterRefills *mailbox[store.Window]
	outgoing              *mailbox[hint]
	listeners             []func(hint)
	loops                 []func(context.Context)
}

// New returns a queue on a migrated database. Redis need not be up yet.
func New(ctx context.Context, db *store.Store, redisURL string, log *slog.Logger, registry prometheus.Registerer) (*Queue, error) {
	deployment, err := db.DeploymentID(ctx)
	if err != nil {
		return nil, fmt.Errorf("read the deployment's id: %w", err)
	}
	client, err := openRedis(redisURL)
	if err != nil {
		return nil, err
	}
	q := &Queue{
		Store: db, Log: log, Metrics: newMetrics(registry), redisURL: redisURL, redis: client,
		refills: newMailbox[store.Window](), laterRefills: newMailbox[store.Window](), outgoing: newMailbox[hint](),
	}
	q.deployment.Store(&deployment)
	return q, nil
}

// Start dispatches until stop is called, which also closes the connection to Redis.
// It runs some other loops for as long. Any [Watch] or [Worker] must have been made before.
func (q *Queue) Start(ctx context.Context, others ...func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	own := []func(context.Context){q.dispatch, q.dispatchLater, q.publish, q.subscribe, q.warnOfEviction}
	for _, loop := range slices.Concat(own, q.loops, others) {
		running.Go(func() { loop(ctx) })
	}
	stopLooking := Every(ctx, reconcileEvery, q.lookAround)
	return func() {
		cancel()
		_ = q.redis.Close() // which ends any exchange under way
		stopLooking()
		running.Wait()
	}
}

// lookAround checks Redis, and whether the database's address now leads to a restored copy, with queues of its own.
func (q *Queue) lookAround(ctx context.Context) {
	q.checkRedis(ctx)
	q.Report(ctx, "read the deployment's id", Step(ctx, func(ctx context.Context) error {
		id, err := q.Store.DeploymentID(ctx)
		if err == nil && id != *q.deployment.Load() {
			q.deployment.Store(&id)
		}
		return err
	}))
}

// name returns the asynq queue of a track and priority.
func (q *Queue) name(track store.Track, priority model.Priority) string {
	name := fmt.Sprintf("cairn-%s-%dMiB-%s", *q.deployment.Load(), track.Class, priority)
	if track.Overstayed && track.Class == SmallestClass {
		return name + "-long"
	}
	return name
}
